#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "engine/model/diagnostic.hpp"
#include "engine/model/problem.hpp"

namespace tutti {

/// Gathers the reasons why a deployment or an execution is refused.
class Refusal {
 public:
  /// The REST error code of the first reason is the Rejection's.
  void add(std::string message, std::string hint = {},
           std::string_view code = "deployment_creation_error") {
    if (reasons_.empty()) code_ = code;
    reasons_.push_back({.message = std::move(message), .hint = std::move(hint)});
  }

  void add_all(const Problems& problems, std::string_view code) {
    for (const Problem& problem : problems) add(problem.message, problem.hint, code);
  }

  [[nodiscard]] const Diagnostics& reasons() const { return reasons_; }

  void throw_if_any() const {
    if (!reasons_.empty()) throw Rejection{reasons_, code_};
  }

 private:
  Diagnostics reasons_;
  std::string code_;
};

}  // namespace tutti
