#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/script/plugin.hpp"

namespace tutti::testing {

inline Path program_folder() {
  return own_program_folder().parent_path() / "bin";
}

/// False if it does not come true within a minute.
inline bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return true;
}

/// A zombie is not.
inline bool is_alive(pid_t pid) {
  try {
    return !contains(read_file(Path{"/proc"} / std::to_string(pid) / "stat"), ") Z ");
  } catch (const Error&) {
    return false;
  }
}

}  // namespace tutti::testing
