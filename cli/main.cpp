#include <cerrno>
#include <csignal>

#include "cli/program.hpp"
#include "cli/views/diagnostics.hpp"

namespace tutti::cli {
namespace {

/// Tells of a failure on standard error, and gives it as data.
Map report(const std::exception& failure) {
  Map data{{"error", failure.what()}};
  if (const auto* error = dynamic_cast<const Error*>(&failure))
    data.set("error_code", error->code());
  if (const auto* rejection = dynamic_cast<const Rejection*>(&failure)) {
    print_diagnostics(rejection->diagnostics());
    data.set("diagnostics", to_value(rejection->diagnostics()));
  } else {
    print_error(failure.what());
  }
  return data;
}

int run_program(int argc, const char* const* argv) {
  Arguments arguments;
  try {
    return parse_command_line(program(arguments), argc, argv)();
  } catch (const std::exception& failure) {
    const Map data = report(failure);
    if (arguments.json) out().print_json(data);
    return dynamic_cast<const WrongCall*>(&failure) != nullptr ? exit_wrong_call : exit_failure;
  }
}

}  // namespace
}  // namespace tutti::cli

int main(int argc, char** argv) {
  using namespace tutti::cli;
  // A write that fails is an error to report. Handlers, because children would inherit SIG_IGN.
  std::signal(SIGPIPE, [](int) {});
  std::signal(SIGXFSZ, [](int) {});
  const int status = run_program(argc, argv);
  // A reader that has seen enough, as `head` has, is no failure.
  if (out().failure() == 0 || out().failure() == EPIPE) return status;
  errno = out().failure();
  print_error(tutti::system_failure("write to standard output").what());
  return exit_failure;
}
