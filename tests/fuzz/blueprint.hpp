#pragma once

// Any blueprint is either refused with a reason, or becomes a plan that can be stored and deployed.
// Nothing can be imported but its own files and the bundled types: there is no network, and no way
// out of the scratch folder.

#include <span>

#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/deploy/expand.hpp"
#include "engine/model/normal_form.hpp"
#include "engine/model/plan_codec.hpp"
#include "engine/parse.hpp"
#include "engine/yaml/read_value.hpp"
#include "tests/fuzz/target.hpp"

namespace tutti {

inline void check_storing(const Plan& plan) {
  const std::string stored = to_json(encode(plan));
  require(to_json(encode(decode_plan(parse_json(stored)))) == stored, "a stored plan is the same");
  require(normal_form(plan).is_map(), "a plan can be shown");
}

inline void deploy(const Plan& plan, std::string_view inputs_file) {
  try {
    const Value inputs = read_yaml_value(inputs_file, "inputs.yaml");
    const Plan bound = bind_inputs(plan, inputs.is_map() ? inputs.as_map() : Map{});
    check_storing(bound);
    int count = 0;
    for (const Instance& instance : expand(bound, [&] { return std::to_string(++count); })) {
      require(bound.nodes.contains(instance.node), "an instance belongs to a node");
    }
  } catch (const Rejection& rejection) {
    require(has_errors(rejection.diagnostics()), "a refusal gives a reason");
  }
}

/// Lines that read "#next" divide `bytes` into files: the main one, its inputs, then any others.
inline void fuzz_blueprint(std::string_view bytes, std::span<const char* const> file_names) {
  static const TemporaryFolder scratch;
  std::vector<std::string> texts = split(bytes, "\n#next\n");
  texts.resize(file_names.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    // Overwriting a file makes ext4 flush it.
    std::filesystem::remove(scratch.path() / file_names[i]);
    write_file(scratch.path() / file_names[i], texts[i]);
  }

  const ParseResult result =
      parse_blueprint(scratch.path() / file_names[0], {.root = scratch.path()});
  require(result.plan.has_value() != has_errors(result.diagnostics), "a plan or else an error");
  require(render(result.diagnostics).empty() == result.diagnostics.empty(), "problems are shown");
  if (!result.plan) return;
  check_storing(*result.plan);
  deploy(*result.plan, texts[1]);
}

}  // namespace tutti
