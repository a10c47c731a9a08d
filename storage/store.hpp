#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/file_descriptor.hpp"
#include "core/files.hpp"
#include "storage/accounts.hpp"
#include "storage/audit.hpp"
#include "storage/blueprints.hpp"
#include "storage/cipher.hpp"
#include "storage/deployment_groups.hpp"
#include "storage/deployments.hpp"
#include "storage/execution_groups.hpp"
#include "storage/executions.hpp"
#include "storage/filters.hpp"
#include "storage/history.hpp"
#include "storage/instances.hpp"
#include "storage/journal.hpp"
#include "storage/labels.hpp"
#include "storage/maintenance.hpp"
#include "storage/schedules.hpp"
#include "storage/secrets.hpp"
#include "storage/sites.hpp"
#include "storage/uploaded_plugins.hpp"

namespace tutti {

class Cluster;

/// All that a manager remembers. Several processes may have one store open.
class Store {
  FileDescriptor key_in_use_;  ///< A lock that keeps the key from being rotated under us.
  std::unique_ptr<sql::Database> database_;
  Cipher cipher_;
  std::unique_ptr<Plans> plans_;
  std::shared_ptr<Cluster> cluster_;

 public:
  /// Opens the SQLite store in a data folder, making or migrating it as needed. Without
  /// `secret_key`, the key is the folder's secret.key. A database that is damaged, newer than this
  /// program or under another key is refused, and left as it is.
  [[nodiscard]] static Store open(const Path& folder, const std::string& secret_key = {});
  /// The same for a store in PostgreSQL, which needs the key.
  [[nodiscard]] static Store connect(const std::string& url, const std::string& secret_key);

  Store(std::unique_ptr<sql::Database> database, const Cipher& cipher,
        FileDescriptor key_in_use = {}, std::shared_ptr<Cluster> cluster = {});
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// Null in SQLite.
  [[nodiscard]] Cluster* cluster() const { return cluster_.get(); }

  /// Makes all the calls of `work` one transaction, so that nothing can change between a read and
  /// the write that follows from it. Every other writer waits, and `work` may run on another
  /// thread. It must let a call's exception pass, which undoes the whole.
  void at_once(const std::function<void()>& work);

  /// Frees what it holds only to be quick.
  void drop_caches() const;

  /// A part that few files use, and that the others need not be compiled with.
  template <typename Part>
  [[nodiscard]] Part part() const {
    return {*database_, cipher_};
  }

  Accounts accounts{*database_, cipher_};
  Audit audit{*database_, cipher_};
  Blueprints blueprints{*database_, cipher_, *plans_};
  DeploymentGroups deployment_groups{*database_, cipher_};
  Deployments deployments{*database_, cipher_, *plans_};
  ExecutionGroups execution_groups{*database_, cipher_};
  Executions executions{*database_, cipher_};
  Filters filters{*database_, cipher_};
  History history{*database_, cipher_};
  Instances instances{*database_, cipher_};
  Journal journal{*database_, cipher_, *plans_};
  Labels labels{*database_, cipher_};
  Maintenance maintenance{*database_, cipher_};
  UploadedPlugins plugins{*database_, cipher_};
  Schedules schedules{*database_, cipher_};
  Secrets secrets{*database_, cipher_};
  Sites sites{*database_, cipher_};
};

}  // namespace tutti
