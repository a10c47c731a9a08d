// A plugin for test_plugin_sdk.py: it throws, and it shows when its code has run.

#include <cstdlib>

#include <plugins/sdk/plugin.hpp>

namespace {

[[gnu::constructor]] void leave_a_trace() {
  if (const char* file = std::getenv("UNRULY_TRACE")) tutti::write_file(file, "");
}

tutti::Outcome throw_error(tutti::OperationContext&) {
  throw tutti::invalid("out of luck");
}

tutti::Outcome throw_number(tutti::OperationContext&) {
  throw 42;
}

tutti::Plugin unruly_plugin() {
  return {
      .name = "unruly",
      .executors = {{"unruly.throw_error", throw_error}, {"unruly.throw_number", throw_number}}};
}

}  // namespace

TUTTI_PLUGIN(unruly_plugin)
