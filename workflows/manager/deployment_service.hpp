#pragma once

#include <optional>
#include <string>

#include "storage/store.hpp"
#include "workflows/manager/caller.hpp"
#include "workflows/manager/dispatcher.hpp"
#include "workflows/manager/folders.hpp"

namespace tutti {

struct CreateRequest {
  std::string id;
  std::string blueprint_id;
  Map inputs;
  std::optional<std::string> display_name;
  std::string visibility;
  List labels;
  bool runtime_only_evaluation = false;
  std::string site_name;
  std::optional<Key> group;  ///< A deployment group that it joins.
};

struct RemoveOptions {
  bool force = false;      ///< Even if it is installed, or others use it.
  bool recursive = false;  ///< Those that name it as their parent go first.
};

/// Throws Error unless the caller may make that deployment the parent of another.
void require_parent(const Store& store, const Caller& caller, const std::string& id);

/// The labels that the topology's plan gives a deployment, as items for read_labels.
[[nodiscard]] List declared_labels(Store& store, const DeploymentRecord& deployment,
                                   const Topology& topology);

class DeploymentService {
 public:
  DeploymentService(Store& store, const Folders& folders, Dispatcher& dispatcher)
      : store_{store}, folders_{folders}, dispatcher_{dispatcher} {}

  /// Throws Rejection for inputs that will not do; nothing is then stored.
  DeploymentRecord create(const Caller& caller, const CreateRequest& request);
  /// Throws what create would, and stores nothing.
  void check(const Caller& caller, const CreateRequest& request) const;

  /// Stores a changed display name, labels, site, creator or visibility.
  void save_details(const Caller& caller, const DeploymentRecord& deployment);

  /// When it returns, the deployment and its work folder are gone, and its id is free.
  void remove(const DeploymentRecord& deployment, RemoveOptions options);
  /// They may use each other. If one of them is refused, none is deleted.
  void remove_together(const std::vector<DeploymentRecord>& deployments, RemoveOptions options);

  // Evaluated now.
  [[nodiscard]] Map outputs(const DeploymentRecord& deployment) const;
  [[nodiscard]] Map capabilities(const DeploymentRecord& deployment) const;

 private:
  struct Prepared;
  [[nodiscard]] Prepared prepare(const Caller& caller, const CreateRequest& request) const;

  Store& store_;
  const Folders& folders_;
  Dispatcher& dispatcher_;
};

}  // namespace tutti
