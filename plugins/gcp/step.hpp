#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plugins/common/cloud/step.hpp"
#include "plugins/gcp/compute.hpp"

namespace tutti::gcp {

using cloud::Options;
using cloud::state_of;

/// One attempt at an operation. Only one that calls Google needs a `gcp_config`.
class Step : public cloud::Step {
 public:
  using cloud::Step::Step;

  [[nodiscard]] const Config& config();
  [[nodiscard]] Compute& compute();

  // The path of a collection, or of a resource if `rest` goes on to its name.
  [[nodiscard]] std::string global(std::string_view rest);
  [[nodiscard]] std::string regional(const std::string& region, std::string_view rest);
  [[nodiscard]] std::string zonal(const std::string& zone, std::string_view rest);

  /// Where the instance was made or found; before that, the input `zone` or the configured one.
  [[nodiscard]] std::string zone_of(InstanceContext& instance);

  /// The path of what the input `key` refers to. See `path_of`.
  [[nodiscard]] std::string reference(std::string_view key, std::string_view collection);

  /// The content of an input {type: file or `literal_type`, `key`: the path or the text}.
  [[nodiscard]] std::string content(const Options& input, std::string_view literal_type,
                                    std::string_view key) const;

 private:
  std::optional<Config> config_;
  std::optional<Compute> compute_;
};

/// Whether the instance's node is of "cloudify.gcp.nodes." + `type`.
[[nodiscard]] bool is_a(InstanceContext& instance, std::string_view type);
[[nodiscard]] bool is_external(InstanceContext& instance);
[[nodiscard]] std::string region_of(const std::string& zone);

}  // namespace tutti::gcp
