#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/functions/bodies.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/key_path.hpp"

namespace tutti::intrinsic {
namespace {

Strings label_values(Environment& environment, const std::string& key) {
  Strings values = environment.label(key);
  if (values.empty()) throw invalid(fmt::format("the deployment has no label '{}'", key));
  return values;
}

/// `path` starts with the capability's name.
Value capability_at(Environment& environment, const std::string& deployment, KeyPath path) {
  const std::string name = key_text(path.front());
  return value_at(environment.capability(deployment, name), path.subspan(1),
                  fmt::format("in deployment '{}', capability {}", deployment, name));
}

/// One deployment's part of get_group_capability: nothing if it has none of the capabilities.
std::optional<Value> member_capabilities(Environment& environment, const std::string& deployment,
                                         const List& names, KeyPath keys) {
  List values;
  bool has_any = false;
  for (const Value& name : names) {
    List path{name};
    path.insert(path.end(), keys.begin(), keys.end());
    try {
      values.push_back(capability_at(environment, deployment, path));
      has_any = true;
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::not_found) throw;
      values.emplace_back();
    }
  }
  if (!has_any) return std::nullopt;
  return values.size() == 1 ? std::move(values.front()) : Value{std::move(values)};
}

std::optional<Problem> check_choice(const Value& word, const Strings& choices, List path) {
  if (is_call(word) || contains(choices, key_text(word))) return std::nullopt;
  return Problem{std::move(path),
                 fmt::format("'{}' is not one of: {}", key_text(word), join(choices, ", ")),
                 did_you_mean(key_text(word), choices)};
}

}  // namespace

Evaluated get_secret(const Invocation& call) {
  const std::string name = key_text(call.arguments.front());
  Environment& environment = call.evaluator.environment();
  if (call.arguments.size() == 1) return environment.secret_value(name);
  const std::string secret = environment.secret(name);
  Value document;
  try {
    document = parse_json(secret);
  } catch (const Error&) {
    // The parser's message could quote the secret.
    throw invalid(fmt::format("secret '{}' is not JSON, so no key can be read from it", name));
  }
  return value_at(document, KeyPath{call.arguments}.subspan(1), "secret " + name);
}

Evaluated get_label(const Invocation& call) {
  const std::string& key = call.arguments.front().as_string();
  const Value values = label_values(call.evaluator.environment(), key);
  if (call.arguments.size() == 1) return values;
  const List index{std::strtoll(key_text(call.arguments[1]).c_str(), nullptr, 10)};
  return value_at(values, index, "label " + key);
}

Evaluated get_capability(const Invocation& call) {
  return capability_at(call.evaluator.environment(), key_text(call.arguments.front()),
                       KeyPath{call.arguments}.subspan(1));
}

Evaluated get_environment_capability(const Invocation& call) {
  Environment& environment = call.evaluator.environment();
  return capability_at(environment, label_values(environment, "csys-obj-parent").front(),
                       call.arguments);
}

Evaluated get_group_capability(const Invocation& call) {
  constexpr std::string_view by_id_prefix = "deployment_id:";
  const Value& wanted = call.arguments[1];
  const bool by_id = wanted.is_string() && wanted.as_string().starts_with(by_id_prefix);
  List names = wanted.is_list() ? wanted.as_list() : List{wanted};
  if (by_id) names.front() = wanted.as_string().substr(by_id_prefix.size());

  Environment& environment = call.evaluator.environment();
  Strings members = environment.deployment_group(key_text(call.arguments.front()));
  std::sort(members.begin(), members.end());
  Map found;
  for (const std::string& id : members) {
    auto value = member_capabilities(environment, id, names, KeyPath{call.arguments}.subspan(2));
    if (value) found.set(id, std::move(*value));
  }
  if (by_id) return found;
  List values;
  for (auto& entry : found) values.push_back(std::move(entry.second));
  return values;
}

Evaluated get_sys(const Invocation& call) {
  return call.evaluator.environment().system_value(call.arguments[0].as_string(),
                                                   call.arguments[1].as_string());
}

Evaluated get_consumers(const Invocation& call) {
  const OrderedMap<std::string> consumers = call.evaluator.environment().consumers();
  const std::string& wanted = call.arguments.front().as_string();
  if (wanted == "count") return consumers.size();
  List values;
  for (const auto& [id, name] : consumers) values.emplace_back(wanted == "ids" ? id : name);
  return values;
}

std::optional<Problem> check_get_sys(const List& arguments) {
  if (auto problem = check_choice(arguments[0], {"tenant", "deployment"}, {0})) return problem;
  const bool of_tenant = arguments[0] == Value{"tenant"};
  return check_choice(
      arguments[1], of_tenant ? Strings{"name"} : Strings{"id", "name", "blueprint", "owner"}, {1});
}

std::optional<Problem> check_get_consumers(const List& arguments) {
  return check_choice(arguments.front(), {"ids", "names", "count"}, {});
}

}  // namespace tutti::intrinsic
