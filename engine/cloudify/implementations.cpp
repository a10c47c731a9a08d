#include "engine/cloudify/implementations.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/location.hpp"

namespace tutti::cloudify {
namespace {

constexpr auto script_path = "script_path";
constexpr auto script_source = "script_source";

/// Under a namespace or not, it is the plugin whose name ends so.
std::string find_script_plugin(const Map& plugins) {
  if (plugins.contains("script")) return "script";
  for (const auto& [name, plugin] : plugins) {
    if (name.ends_with("script")) return name;
  }
  return {};
}

Path script_file(const Location& location, std::string_view path) {
  return location.script_folder / Path{path}.relative_path();
}

bool is_confined(const Location& location, std::string_view path) {
  return !location.root || resolve_inside(*location.root, script_file(location, path));
}

bool is_script_file(const Location& location, std::string_view path) {
  return path.find('\0') == std::string_view::npos &&
         reading::is_file(script_file(location, path)) && is_confined(location, path);
}

/// A script is written from the main file's folder, but a run finds it from the blueprint's top.
std::string from_top(const Location& location, std::string qualified, std::string_view path) {
  if (!location.root) return qualified;
  const Path folder = std::filesystem::relative(location.script_folder, *location.root);
  if (folder == ".") return qualified;
  qualified.resize(qualified.size() - path.size());
  return qualified + (folder / Path{path}.relative_path()).lexically_normal().string();
}

}  // namespace

Implementations::Implementations(const Map& plugins, const OrderedMap<std::string>& namespaces,
                                 const ParseOptions& options)
    : plugins_{plugins},
      namespaces_{namespaces},
      options_{options},
      script_plugin_{find_script_plugin(plugins)} {}

const Implementation* Implementations::resolve(const Item& written) {
  const std::string& text = written.node()->scalar.as_string();
  const std::pair<const Unit*, std::string_view> key{&written.unit(), text};
  if (const auto found = resolved_.find(key); found != resolved_.end()) return &found->second;
  if (refused_.contains({key.first, written.node()})) return nullptr;
  // A folded scalar ends in a line break.
  if (auto implementation = work_out(written, std::string{trim(text)}))
    return &resolved_.emplace(key, std::move(*implementation)).first->second;
  refused_.emplace(key.first, written.node());
  return nullptr;
}

std::optional<Implementation> Implementations::work_out(const Item& written,
                                                        const std::string& text) const {
  const Unit& unit = written.unit();
  if (contains(text, "\n"))
    return script(written, script_source, written.node()->scalar.as_string());
  if (is_url(text)) return script(written, script_path, text);

  const std::string qualified = unit.qualify(text);
  const std::size_t separator = qualified.rfind(namespace_separator);
  const bool namespaced = separator != std::string::npos;
  const std::string bare =
      namespaced ? qualified.substr(separator + namespace_separator.size()) : text;
  for (const std::string& path : {text, bare}) {
    if (!is_script_file(unit.location, path)) continue;
    return script(written, script_path, from_top(unit.location, qualified, path));
  }

  // The base types are in no namespace, and neither are their plugins.
  for (const std::string& name : {qualified, text}) {
    const Strings plugins = plugins_prefixing(name);
    if (plugins.size() > 1) {
      written.error(
          fmt::format("'{}' may be a task of plugin '{}'", text, join(plugins, "' or of plugin '")),
          "rename one of the plugins");
      return std::nullopt;
    }
    if (plugins.empty()) continue;
    const Value& executor = plugins_.at(plugins.front())["executor"];
    return Implementation{plugins.front(), name.substr(plugins.front().size() + 1),
                          executor.is_string() ? executor.as_string() : ""};
  }

  // An imported blueprint's scripts were looked for when it was uploaded.
  if (namespaced && !namespaces_.get(qualified.substr(0, separator)).empty())
    return script(written, script_path, qualified);
  report_unresolved(written, text);
  return std::nullopt;
}

std::optional<Implementation> Implementations::script(const Item& written, std::string input,
                                                      std::string value) const {
  if (!script_plugin_.empty())
    return Implementation{script_plugin_, "script_runner.tasks.run", "auto", std::move(input),
                          std::move(value)};
  if (const std::string hint = written.report().suggest_import(base_types_import); !hint.empty()) {
    written.error("a script needs the plugin 'script', which is not declared", hint);
  }
  return std::nullopt;
}

Strings Implementations::plugins_prefixing(const std::string& text) const {
  constexpr std::size_t longest_name = 1024;
  Strings plugins;
  for (std::size_t dot = text.find('.'); dot < longest_name; dot = text.find('.', dot + 1)) {
    if (plugins_.contains(std::string_view{text}.substr(0, dot)))
      plugins.push_back(text.substr(0, dot));
  }
  return plugins;
}

void Implementations::report_unresolved(const Item& written, const std::string& text) const {
  const Location& location = written.unit().location;
  if (!is_confined(location, text))
    return written.error(fmt::format("script '{}' lies outside the blueprint's folder", text));
  const std::string plugin = text.substr(0, text.find('.'));
  const bool has_folder = contains(text, "/");
  if (!has_folder && written.report().lacks_definitions) return;
  if (!has_folder && !contains(text, " ") && text.find('.') != text.rfind('.'))
    return report_unknown_plugin(written, plugin);

  const Path file = script_file(location, text);
  std::string hint =
      is_confined(location, Path{text}.parent_path().string()) ? similar_file(file) : "";
  if (hint.empty()) hint = did_you_mean(plugin, plugins_.keys());
  if (hint.empty()) {
    hint = contains(text, " ") ? "a script that is written in place needs two lines or more"
                               : "a script's path is relative to the main file";
  }
  written.error(fmt::format("'{}' is neither a script file nor a task of a declared plugin", text),
                hint);
}

void Implementations::report_unknown_plugin(const Item& written, const std::string& plugin) const {
  std::string hint = did_you_mean(plugin, plugins_.keys());
  const std::string message = fmt::format("unknown plugin '{}'", plugin);
  // Unless it is a slip, one declaration mends every use.
  if (hint.empty() && !written.report().is_news(nullptr, message)) return;
  for (const TypeLibrary& library : options_.libraries) {
    if (library.plugin == plugin)
      hint = written.report().suggest_import(fmt::format("plugin:cloudify-{}-plugin", plugin));
  }
  written.error(message, hint);
}

void Implementations::check_executor(const Implementation& implementation, const Item& written,
                                     const Item& user) {
  // The operations of the base types manage agents, and make no task.
  if (!options_.has_executor || written.unit().base_types ||
      !checked_tasks_.insert(implementation.task).second ||
      options_.has_executor(implementation.task)) {
    return;
  }
  (written.unit().bundled() ? user : written)
      .warn(fmt::format("no executor serves '{}'", implementation.task),
            "a workflow that needs this operation will be refused");
}

void refuse_script_inputs(const Implementation& implementation, const Item& inputs) {
  if (implementation.script_input.empty()) return;
  for (const auto* name : {script_path, script_source}) {
    if (inputs[name].is_written())
      inputs[name].key().error(
          fmt::format("'{}' cannot be given where the implementation is a script", name));
  }
}

}  // namespace tutti::cloudify
