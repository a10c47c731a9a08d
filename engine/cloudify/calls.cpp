#include "engine/cloudify/calls.hpp"

#include <fmt/format.h>

#include "engine/functions/call.hpp"
#include "engine/functions/near_calls.hpp"

namespace tutti::cloudify {

void Calls::add(const Value& value, const Place& place, const Item& written,
                const Item& default_value) {
  for (const Problem& problem : find_near_calls(value)) {
    Item entry = written;
    // What is not written here is a type's default, which its author may have meant so.
    if (entry.follow(problem.path) == problem.path.size()) entry.key().tell(problem);
  }
  if (contains_call(value)) uses_.push_back({value, place, written, default_value});
}

void Calls::report(const Use& use, const Problem& problem) {
  Item written = use.written;
  Item inherited = use.default_value;
  const std::size_t written_steps = written.follow(problem.path);
  const std::size_t inherited_steps = inherited.follow(problem.path);
  if (!inherited || (written.is_written() && written_steps >= inherited_steps)) {
    written.tell(problem);
  } else if (inherited.unit().bundled()) {
    written.tell(problem, {inherited.note("in this default")});
  } else {
    inherited.tell(problem, {written.note("this default is used here")});
  }
}

void Calls::check(const Plan& plan, const Section& inputs) const {
  CallChecker checker{plan, incomplete_nodes_};
  for (const Use& use : uses_) {
    for (const Problem& problem : checker.check(use.value, use.place)) report(use, problem);
  }
  // What an error has left unread may be where an input is used.
  if (inputs.empty() || inputs.begin()->second.report().error_count() > 0) return;

  for (const std::string& name : checker.unused_inputs()) {
    inputs.at(name).key().warn(fmt::format("input '{}' is never used", name));
  }
}

}  // namespace tutti::cloudify
