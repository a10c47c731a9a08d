#pragma once

#include "engine/parse.hpp"
#include "engine/reading/files.hpp"

namespace tutti::tosca {

/// Of the template whose main file `files` holds. It means nothing if an error was reported.
[[nodiscard]] Plan read_plan(reading::Files& files, const ParseOptions& options);

}  // namespace tutti::tosca
