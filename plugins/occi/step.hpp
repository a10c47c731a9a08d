#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plugins/common/cloud/step.hpp"
#include "plugins/occi/client.hpp"

namespace tutti::occi {

using cloud::Options;
using cloud::state_of;

/// One attempt at an operation. The server is not called, nor its model read, until that is needed.
class Step : public cloud::Step {
 public:
  using cloud::Step::Step;

  [[nodiscard]] Client& client();

  /// From the input that ends in `_retry_interval`, which is the longest pause of a wait.
  [[nodiscard]] cloud::Pace pace() const;

  // From the server's model. Each throws Error, with the choices, for what is not in it.
  [[nodiscard]] Category kind(std::string_view term);
  [[nodiscard]] std::string collection(std::string_view term);
  /// The child of the mixin `parent` that `options[key]` names, by its term or as SCHEME#TERM.
  [[nodiscard]] Category mixin(const Options& options, std::string_view key,
                               std::string_view parent);

  [[nodiscard]] bool knows(const Category& category);

 private:
  const std::vector<Category>& model();

  std::optional<Client> client_;
  std::optional<Rendering> model_;
};

}  // namespace tutti::occi
