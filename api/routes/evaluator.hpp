#pragma once

#include <map>

#include "api/http/call.hpp"
#include "engine/functions/evaluate.hpp"
#include "storage/store.hpp"

namespace tutti::api {

/// Serves `_evaluate_functions` for one request, reading each deployment once.
class Evaluator {
 public:
  Evaluator(Store& store, const http::Call& call)
      : store_{store}, caller_{call.caller}, wanted_{call.options().flag("_evaluate_functions")} {}

  /// Replaces the functions in `value` by their results, if the request asks for that.
  void evaluate_in(Value& value, Key deployment, const Scope& scope);

  [[nodiscard]] const Topology& topology(Key deployment);

 private:
  Store& store_;
  const Caller& caller_;
  bool wanted_;
  std::map<Key, Topology> topologies_;
};

}  // namespace tutti::api
