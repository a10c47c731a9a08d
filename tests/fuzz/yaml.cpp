// Any bytes are either a value or refused with a position.

#include "core/json.hpp"
#include "engine/model/diagnostic.hpp"
#include "engine/yaml/read_value.hpp"
#include "tests/fuzz/target.hpp"

void tutti::fuzz(std::string_view bytes) {
  try {
    require(!to_json(read_yaml_value(bytes, "input.yaml")).empty(), "a value can be written");
  } catch (const Rejection& rejection) {
    require(has_errors(rejection.diagnostics()), "a refusal gives a reason");
    require(rejection.diagnostics().front().where.line > 0, "a refusal gives a position");
  }
}
