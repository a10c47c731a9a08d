#pragma once

#include <map>

#include "api/http/call.hpp"
#include "engine/functions/evaluate.hpp"
#include "storage/store.hpp"

namespace tutti::api {

/// Evaluates functions for one request, reading each deployment once.
class Evaluator {
 public:
  Evaluator(Store& store, const http::Call& call, bool always = false)
      : store_{store},
        caller_{call.caller},
        wanted_{always || call.options().flag("_evaluate_functions")} {}

  /// Replaces the functions in `value` by their results, `always` or if the request has
  /// `_evaluate_functions`.
  void evaluate_in(Value& value, Key deployment, const Scope& scope);

 private:
  [[nodiscard]] const Topology& topology(Key deployment);

  Store& store_;
  const Caller& caller_;
  bool wanted_;
  std::map<Key, Topology> topologies_;
};

}  // namespace tutti::api
