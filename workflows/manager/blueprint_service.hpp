#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "engine/model/diagnostic.hpp"
#include "plugins/sdk/registry.hpp"
#include "storage/store.hpp"
#include "workflows/manager/caller.hpp"
#include "workflows/manager/folders.hpp"
#include "workflows/manager/settings.hpp"

namespace tutti {

struct UploadRequest {
  std::string id;
  std::string_view archive;
  std::string main_file;  ///< Empty for the usual one.
  std::string visibility;
  List labels;
};

struct UploadedBlueprint {
  BlueprintRecord blueprint;
  Diagnostics warnings;
};

class BlueprintService {
 public:
  BlueprintService(Store& store, const Folders& folders, const Registry& registry,
                   const ImportSettings& imports)
      : store_{store}, folders_{folders}, registry_{registry}, imports_{imports} {}

  /// Throws Rejection for a blueprint with errors, of which nothing is then kept.
  UploadedBlueprint upload(const Caller& caller, const UploadRequest& request);

  /// Judges a blueprint as upload does, and keeps nothing. Returns the warnings.
  [[nodiscard]] Diagnostics validate(const Caller& caller, const UploadRequest& request) const;

  /// The archive at a URL, if the settings let us go there.
  [[nodiscard]] std::string download(const std::string& url, std::stop_token stop = {}) const;

  void remove(const Caller& caller, const std::string& id, bool force);

 private:
  struct Unpacked;
  [[nodiscard]] Unpacked read(const Caller& caller, const UploadRequest& request) const;

  Store& store_;
  const Folders& folders_;
  const Registry& registry_;
  const ImportSettings& imports_;
};

}  // namespace tutti
