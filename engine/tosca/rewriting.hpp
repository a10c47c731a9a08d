#pragma once

#include <functional>

#include "engine/model/plan.hpp"

// Changes to the calls of a plan that is already read.

namespace tutti::tosca {

/// Is given each call, after those among its arguments, and may replace it.
using CallRewriter = std::function<void(Value& call)>;

void rewrite_calls(Value& value, const CallRewriter& rewrite);
void rewrite_calls(Map& map, const CallRewriter& rewrite);
void rewrite_calls(Relationship& relationship, const CallRewriter& rewrite);
void rewrite_calls(Node& node, const CallRewriter& rewrite);

}  // namespace tutti::tosca
