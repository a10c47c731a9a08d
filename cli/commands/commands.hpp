#pragma once

#include "cli/arguments.hpp"

// Each command gives its exit status, or throws Error.

namespace tutti::cli {

// check.cpp
int validate(const Arguments& arguments);
int plan(const Arguments& arguments);

}  // namespace tutti::cli
