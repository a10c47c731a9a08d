#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "core/value.hpp"
#include "engine/cloudify/dsl.hpp"
#include "engine/parse.hpp"

namespace tutti::cloudify {

/// What the text of an `implementation` or a `mapping` stands for.
struct Implementation {
  std::string plugin;
  std::string task;          ///< For a script, the task that runs it as an operation.
  std::string executor;      ///< Unless the operation names one.
  std::string script_input;  ///< "script_path" or "script_source"; empty for a plugin's task.
  std::string script;        ///< The value of that input.
};

inline constexpr std::string_view script_workflow_task = "script_runner.tasks.execute_workflow";

/// Resolves each text once, however many nodes use it.
class Implementations {
 public:
  /// `plugins` and `namespaces` are the Plan's. All three must outlive this.
  Implementations(const Map& plugins, const OrderedMap<std::string>& namespaces,
                  const ParseOptions& options);

  /// Nothing, and an error, if `written` is neither a script nor a task of a declared plugin.
  [[nodiscard]] const Implementation* resolve(const Item& written);

  /// Warns once of each task that no executor serves. `user` is what the operation belongs to.
  void check_executor(const Implementation& implementation, const Item& written, const Item& user);

 private:
  [[nodiscard]] std::optional<Implementation> work_out(const Item& written,
                                                       const std::string& text) const;
  [[nodiscard]] std::optional<Implementation> script(const Item& written, std::string input,
                                                     std::string value) const;
  [[nodiscard]] Strings plugins_prefixing(const std::string& text) const;
  void report_unresolved(const Item& written, const std::string& text) const;
  void report_unknown_plugin(const Item& written, const std::string& plugin) const;

  const Map& plugins_;
  const OrderedMap<std::string>& namespaces_;
  const ParseOptions& options_;
  std::string script_plugin_;
  std::map<std::pair<const Unit*, std::string_view>, Implementation> resolved_;
  std::set<std::pair<const Unit*, const yaml::Node*>> refused_;
  std::set<std::string> checked_tasks_;
};

/// A script's own inputs may not be given besides. `inputs` is where they were written.
void refuse_script_inputs(const Implementation& implementation, const Item& inputs);

}  // namespace tutti::cloudify
