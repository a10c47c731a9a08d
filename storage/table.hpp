#pragma once

namespace tutti {

class Cipher;
class Plans;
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

/// A part that reads or writes whole plans.
class TableWithPlans : public Table {
 public:
  TableWithPlans(sql::Database& database, const Cipher& cipher, Plans& plans)
      : Table{database, cipher}, plans_{plans} {}

 protected:
  Plans& plans_;
};

}  // namespace tutti
