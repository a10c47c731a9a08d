#pragma once

#include "workflows/builtin/phases.hpp"

// The definitions behind the catalog.

namespace tutti::builtin {

// install.cpp
[[nodiscard]] Phases install();
[[nodiscard]] Phases uninstall();
[[nodiscard]] Phases reinstall();
[[nodiscard]] Phases rollback();

// execute.cpp
[[nodiscard]] Phases execute_operation();
[[nodiscard]] Phases start();
[[nodiscard]] Phases stop();
[[nodiscard]] Phases restart();
[[nodiscard]] Phases pull();

// checks.cpp
[[nodiscard]] Phases check_status();
[[nodiscard]] Phases check_drift();

[[nodiscard]] Phases heal();
[[nodiscard]] Phases scale();
[[nodiscard]] Phases update();

}  // namespace tutti::builtin
