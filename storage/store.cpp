#include "storage/store.hpp"

#include <utility>

#include "core/random.hpp"
#include "storage/at_once.hpp"
#include "storage/cluster.hpp"
#include "storage/data_folder.hpp"
#include "storage/fence.hpp"
#include "storage/plans.hpp"
#include "storage/postgres/database.hpp"
#include "storage/sqlite/connection.hpp"
#include "storage/sqlite/database.hpp"
#include "storage/store_key.hpp"

namespace tutti {

Store Store::open(const Path& folder, const std::string& secret_key) {
  namespace fs = std::filesystem;
  make_private_folder(folder);
  const FileDescriptor one_at_a_time = lock_folder(folder);
  const Path file = database_in(folder);
  // SQLite takes an empty file for a new database, but the key is made only after the schema.
  if (fs::exists(key_file_in(folder)) && fs::exists(file) && fs::is_empty(file)) {
    throw sqlite::damaged(file, "the file is empty");
  }
  std::unique_ptr<sql::Database> database = sqlite::open_database(file);
  const Cipher cipher = unlock_store(folder, *database, secret_key);
  return {std::move(database), cipher, hold_key(folder)};
}

Store Store::connect(const std::string& url, const std::string& secret_key) {
  const Cipher cipher = shared_cipher(secret_key);
  const postgres::Address address{url, "tutti " + random_uuid()};
  std::unique_ptr<sql::Database> database = fenced(postgres::open_database(address));
  require_key(*database, cipher, "TUTTI_SECRET_KEY");
  return {std::move(database), cipher, {}, std::make_shared<Cluster>(address)};
}

Store::Store(std::unique_ptr<sql::Database> database, const Cipher& cipher,
             FileDescriptor key_in_use, std::shared_ptr<Cluster> cluster)
    : key_in_use_{std::move(key_in_use)},
      database_{joinable(audited(std::move(database)))},
      cipher_{cipher},
      plans_{std::make_unique<Plans>(cipher_)},
      cluster_{std::move(cluster)} {}

Store::~Store() = default;

void Store::at_once(const std::function<void()>& work) {
  run_at_once(*database_, work);
}

void Store::drop_caches() const {
  plans_->drop_recent();
  database_->drop_caches();
}

}  // namespace tutti
