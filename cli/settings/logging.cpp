#include "cli/settings/logging.hpp"

#include <algorithm>

#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>

#include "cli/environment.hpp"
#include "cli/terminal/output.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::cli {
namespace {

bool writes_json = false;

/// `names` are in the order of the enumeration.
template <typename Choice>
Choice choose(std::string_view option, const std::string& text, const Strings& names) {
  const auto found = std::find(names.begin(), names.end(), text);
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw invalid(fmt::format("{} takes one of {}, not '{}'", option, join(names, ", "), text));
}

/// The variable alone could have been inherited from some other service.
bool writes_to_journal() {
  struct stat errors {};
  return ::fstat(STDERR_FILENO, &errors) == 0 &&
         environment("JOURNAL_STREAM") == fmt::format("{}:{}", errors.st_dev, errors.st_ino);
}

}  // namespace

LogSettings log_settings(const Arguments& arguments) {
  LogSettings settings{.format = writes_to_journal() ? LogFormat::journal : LogFormat::text};
  if (!arguments.log_level.empty()) {
    settings.level =
        choose<LogLevel>("--log-level", arguments.log_level, {"debug", "info", "warning", "error"});
  }
  if (!arguments.log_format.empty()) {
    settings.format =
        choose<LogFormat>("--log-format", arguments.log_format, {"text", "journal", "json"});
  }
  if (arguments.verbose) settings.level = LogLevel::debug;
  return settings;
}

void apply(LogSettings settings) {
  set_log_level(settings.level);
  set_log_format(settings.format);
  writes_json = settings.format == LogFormat::json;
}

void announce(const std::string& line) {
  if (writes_json) {
    log(LogLevel::info, line);
  } else {
    out().print(line);
  }
}

}  // namespace tutti::cli
