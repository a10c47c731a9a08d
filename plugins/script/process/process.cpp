#include "plugins/script/process/process.hpp"

#include <cstring>

#include <fmt/format.h>

namespace tutti {

std::string describe(const ProcessExit& exit) {
  switch (exit.cause) {
    case ProcessExit::Cause::exited:
      return fmt::format("exited with status {}", exit.code);
    case ProcessExit::Cause::signalled: {
      const char* name = ::sigabbrev_np(exit.code);
      return fmt::format("was killed by signal {}{}", exit.code,
                         name != nullptr ? fmt::format(" (SIG{})", name) : "");
    }
    case ProcessExit::Cause::stopped:
      return "was stopped";
    case ProcessExit::Cause::timed_out:
      return "timed out";
    case ProcessExit::Cause::lease_expired:
      return "was ended because Tutti did not answer for too long";
    case ProcessExit::Cause::runner_lost:
      break;
  }
  return "was ended because tutti-runner went away";
}

std::vector<char*> pointers_to(const Strings& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace tutti
