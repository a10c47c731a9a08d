// Cloudify's DSL.

#include <array>

#include "tests/fuzz/blueprint.hpp"

void tutti::fuzz(std::string_view bytes) {
  static constexpr std::array file_names{"blueprint.yaml", "inputs.yaml", "a.yaml", "b.yaml",
                                         "run.sh"};
  fuzz_blueprint(bytes, file_names);
}
