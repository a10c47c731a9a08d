// TOSCA, as a template alone or as a CSAR.

#include <array>

#include "tests/fuzz/blueprint.hpp"

void tutti::fuzz(std::string_view bytes) {
  static constexpr std::array file_names{"service.yaml", "inputs.yaml", "a.yaml",
                                         "b.yaml",       "TOSCA.meta",  "run.sh"};
  fuzz_blueprint(bytes, file_names);
}
