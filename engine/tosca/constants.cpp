#include "engine/tosca/constants.hpp"

#include <string_view>
#include <unordered_set>

#include <fmt/format.h>

#include "engine/functions/call.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/tosca/rewriting.hpp"

namespace tutti::tosca {
namespace {

class Folder {
 public:
  explicit Folder(const Service& service) : service_{service} {}

  /// `self` is the constant whose own value is being folded, if any.
  void fold(Value& call, const std::string& self, std::size_t depth) const {
    const auto& [function, arguments] = call.as_map().entry(0);
    const bool attribute = function == "tosca.get_attribute";
    if (!attribute && function != "tosca.get_property") return;
    const KeyPath path = arguments.as_list();
    const std::string owner = path[0] == "SELF" ? self : key_text(path[0]);
    const Features* features =
        service_.nodes.contains(owner) ? nullptr : service_.constants.find(owner);
    if (features == nullptr) return;
    const std::string name = key_text(path[1]);
    const Definition& own = features->attributes.get(name);
    const Definition& read = attribute && own.has_value() ? own : features->properties.get(name);
    Value value = read.value;
    if (contains_call(value) && depth == max_depth)
      read.value_at.give_up(
          fmt::format("'{}' of '{}' is defined by itself, or through more than {} others", name,
                      owner, max_depth));
    service_.written.grow_plan(yaml::weight_of(value));
    rewrite_calls(value, [&](Value& inner) { fold(inner, owner, depth + 1); });
    const auto [reached, steps] = descend(value, path.subspan(2), true);
    if (steps + 2 < path.size() && is_call(*reached))
      read.value_at.error(
          fmt::format("'{}' of '{}' is a call, so it can be read only whole", name, owner));
    call = steps + 2 == path.size() ? Value{*reached} : Value{};
  }

 private:
  static constexpr std::size_t max_depth = 10;

  const Service& service_;
};

}  // namespace

void fold_constants(Service& service) {
  if (service.constants.empty()) return;
  std::unordered_set<std::string_view> used;  // Such a relationship template has instances.
  for (const auto& [name, node] : service.nodes) {
    for (const Relationship& relationship : node.node.relationships)
      used.insert(relationship.template_name);
    for (const OpenRequirement& open : node.node.open_requirements)
      used.insert(open.relationship.template_name);
  }
  service.constants.erase_if([&](const auto& entry) { return used.contains(entry.first); });
  const Folder folder{service};
  const CallRewriter fold = [&](Value& call) { folder.fold(call, "", 0); };
  for (auto& [name, node] : service.nodes) rewrite_calls(node.node, fold);
  for (auto& [name, output] : service.outputs) rewrite_calls(output.value, fold);
  for (auto& [name, workflow] : service.workflows) {
    for (Precondition& precondition : workflow.preconditions)
      rewrite_calls(precondition.clause, fold);
    for (auto& [key, step] : workflow.steps) {
      rewrite_calls(step.filter, fold);
      for (StepActivity& activity : step.activities) rewrite_calls(activity.inputs, fold);
    }
  }
  if (!service.mapping) return;
  for (Mapping::Attribute& attribute : service.mapping->attributes)
    rewrite_calls(attribute.value, fold);
}

}  // namespace tutti::tosca
