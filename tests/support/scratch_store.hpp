#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "core/random.hpp"
#include "storage/postgres/database.hpp"
#include "storage/sqlite/database.hpp"
#include "storage/store.hpp"

namespace tutti::testing {

/// A place for a store: SQLite in the folder or, if TEST_POSTGRES names a server, a new database
/// there.
class ScratchPlace {
 public:
  explicit ScratchPlace(Path folder) : folder_{std::move(folder)} {
    if (server_ != nullptr) administer("CREATE DATABASE " + name_);
  }
  ScratchPlace(const ScratchPlace&) = delete;
  ScratchPlace& operator=(const ScratchPlace&) = delete;
  ~ScratchPlace() {
    if (server_ != nullptr) administer("DROP DATABASE " + name_ + " WITH (FORCE)");
  }

  [[nodiscard]] Store open_store() const {
    return server_ == nullptr ? Store::open(folder_) : Store::connect(url_of(name_), key_);
  }

  [[nodiscard]] std::unique_ptr<sql::Database> open_database() const {
    if (server_ == nullptr) return sqlite::open_database(folder_ / "db");
    return postgres::open_database({url_of(name_), "test"});
  }

 private:
  [[nodiscard]] std::string url_of(const std::string& name) const { return server_ + ("/" + name); }

  void administer(const std::string& command) const {
    postgres::Connection{{url_of("postgres"), "test"}}.run_script(command);
  }

  Path folder_;
  const char* server_ = std::getenv("TEST_POSTGRES");
  std::string name_ = "test_" + random_text(12);
  std::string key_ = Cipher::new_key();
};

}  // namespace tutti::testing
