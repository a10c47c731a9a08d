#pragma once

namespace tutti {

class Cipher;
namespace sql {
class Database;
}

/// The base of the Store's parts. Each of their methods is one transaction, returns once it is on
/// disk, and may be called from any thread. A store that is failing throws
/// Error::Kind::unavailable.
class Table {
 public:
  Table(sql::Database& database, const Cipher& cipher) : database_{database}, cipher_{cipher} {}

 protected:
  sql::Database& database_;
  const Cipher& cipher_;
};

}  // namespace tutti
