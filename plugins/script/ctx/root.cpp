#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/script/ctx/maps.hpp"
#include "plugins/script/ctx/state.hpp"

namespace tutti::ctx {
namespace {

struct Action {
  std::string_view name;
  void (*run)(State&, Words&);
};
constexpr Action actions[] = {
    {"logger", use_logger},
    {"send_event", send_event},
    {"abort_operation", abort_operation},
    {"retry_operation", retry_operation},
    {"_raised", record_exception},
};

struct Downloader {
  std::string_view name;
  Value (*run)(State&, Words&);
};
constexpr Downloader downloaders[] = {
    {"download_resource", download_resource},
    {"download_resource_and_render", download_rendered},
    {"download_directory", download_directory},
};

Value text_or_null(const std::string& text) {
  return text.empty() ? Value{} : Value{text};
}

/// `others` are the names that the caller has already looked for.
Value read_fact(const Map& facts, const std::string& name, Words& words, Strings others = {}) {
  if (const Value* fact = facts.find(name)) return read_value(*fact, words);
  for (const auto& [key, value] : facts) others.push_back(key);
  throw words.unknown_name(others);
}

Value use_operation(State& state, Words& words) {
  const std::string name = words.take_name();
  if (name == "retry") {
    if (state.read_only) throw read_only(words);
    retry_on_success(state, words);
    return {};
  }
  const OperationInfo& operation = state.context.operation();
  return read_fact({{"name", operation.name},
                    {"retry_number", operation.retry_number},
                    {"max_retries", operation.max_retries},
                    {"relationship", text_or_null(operation.side)}},
                   name, words, {"retry"});
}

Value use_deployment(const ExecutionInfo& execution, Words& words) {
  return read_fact({{"id", execution.deployment_id},
                    {"display_name", execution.deployment_display_name},
                    {"creator", execution.deployment_created_by},
                    {"resource_tags", execution.resource_tags}},
                   words.take_name(), words);
}

Value use_plugin(State& state, Words& words) {
  const std::string name = words.take_name();
  if (name == "workdir") {
    if (state.work_folder.empty()) return read_value(state.context.work_folder().string(), words);
    state.reply.downloads.push_back({.target = state.work_folder, .is_folder = true, .mode = 0700});
    return read_value(state.work_folder.string(), words);
  }
  const OperationInfo& operation = state.context.operation();
  return read_fact({{"name", operation.plugin},
                    {"package_name", operation.plugin_definition.get("package_name")},
                    {"package_version", operation.plugin_definition.get("package_version")},
                    {"prefix", state.runner.program_folder().parent_path().string()}},
                   name, words, {"workdir"});
}

/// The runtime properties of each related instance, by its id.
Value use_capabilities(OperationContext& context, Words& words) {
  if (words.take_name() != "get_all") throw words.unknown_name({"get_all"});
  Map all;
  for (const InstanceContext::Related& related : context.instance().relationships()) {
    all.set(related.target->id(), related.target->runtime_properties());
  }
  return read_map(all, words);
}

Map facts_of(OperationContext& context) {
  const OperationInfo& operation = context.operation();
  const ExecutionInfo& execution = context.execution();
  return {{"type", context.source() != nullptr ? "relationship-instance" : "node-instance"},
          {"execution_id", execution.id},
          {"workflow_id", execution.workflow},
          {"workflow_parameters", execution.parameters},
          {"execution_creator_username", execution.created_by},
          {"tenant_name", execution.tenant},
          {"task_id", operation.idempotency_key},
          {"task_name", operation.task},
          {"provider_context", Map{}},
          {"bootstrap_context", Map{{"resources_prefix", ""},
                                    {"task_retries", operation.max_retries},
                                    {"task_retry_interval", to_seconds(operation.retry_interval)},
                                    {"cloudify_agent", Map{}}}}};
}

Value use_subject(State& state, const std::string& name, Words& words) {
  OperationContext& context = state.context;
  const bool writable = !state.read_only;
  const bool names_an_end = name == "source" || name == "target";
  if (names_an_end != (context.source() != nullptr)) {
    throw invalid(names_an_end
                      ? fmt::format("'ctx {}' is only for a relationship's operation", name)
                      : fmt::format("a relationship's operation has no 'ctx {0}': use 'ctx source "
                                    "{0}' or 'ctx target {0}'",
                                    name));
  }
  if (name == "node") return use_node(context.instance(), words);
  if (name == "instance") return use_instance(state, context.instance(), words, writable);
  return use_end(state, name == "source" ? *context.source() : *context.target(), words, writable);
}

}  // namespace

Value evaluate(State& state, Words& words) {
  OperationContext& context = state.context;
  const std::string name = words.take_name();
  Strings known{"node", "instance", "source", "target"};
  if (contains(known, name)) return use_subject(state, name, words);
  if (name == "operation") return use_operation(state, words);
  if (name == "deployment") return use_deployment(context.execution(), words);
  if (name == "blueprint") {
    return read_fact({{"id", context.execution().blueprint_id}}, words.take_name(), words);
  }
  if (name == "plugin") return use_plugin(state, words);
  if (name == "capabilities") return use_capabilities(context, words);
  if (name == "_inputs") return read_map(context.inputs(), words);
  if (name == "returns") {
    set_result(state, words);
    return {};
  }
  known.insert(known.end(),
               {"operation", "deployment", "blueprint", "plugin", "capabilities", "returns"});

  for (const Action& action : actions) {
    if (!action.name.starts_with('_')) known.emplace_back(action.name);
    if (action.name != name) continue;
    if (state.read_only) throw read_only(words);
    action.run(state, words);
    return {};
  }
  for (const Downloader& downloader : downloaders) {
    known.emplace_back(downloader.name);
    if (downloader.name != name) continue;
    if (state.read_only) throw read_only(words);
    return downloader.run(state, words);
  }
  return read_fact(facts_of(context), name, words, std::move(known));
}

}  // namespace tutti::ctx
