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
};

struct RemoveOptions {
  bool force = false;      ///< Even if it is installed, or others use it.
  bool recursive = false;  ///< Those that name it as their parent go first.
};

class DeploymentService {
 public:
  DeploymentService(Store& store, const Folders& folders, Dispatcher& dispatcher)
      : store_{store}, folders_{folders}, dispatcher_{dispatcher} {}

  /// Throws Rejection for inputs that will not do; nothing is then stored.
  DeploymentRecord create(const Caller& caller, const CreateRequest& request);

  /// When it returns, the deployment and its work folder are gone, and its id is free.
  /// Stores a changed display name, labels, creator or visibility.
  void save_details(const DeploymentRecord& deployment);

  void remove(const DeploymentRecord& deployment, RemoveOptions options);

  // Evaluated now.
  [[nodiscard]] Map outputs(const DeploymentRecord& deployment) const;
  [[nodiscard]] Map capabilities(const DeploymentRecord& deployment) const;

 private:
  Store& store_;
  const Folders& folders_;
  Dispatcher& dispatcher_;
};

}  // namespace tutti
