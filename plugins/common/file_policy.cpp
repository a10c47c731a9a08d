#include "plugins/common/file_policy.hpp"

#include <algorithm>

#include <fcntl.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

/// What cannot be resolved cannot be opened either, and is judged as it is written.
Path resolved(const Path& path) {
  std::error_code error;
  Path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path).lexically_normal() : real;
}

bool lies_in(const Path& real, const Path& place) {
  if (place.empty()) return false;
  const Path inside = real.lexically_relative(resolved(place));
  return !inside.empty() && *inside.begin() != "..";
}

/// Gives where `file` leads.
Path judge(const FilePolicy& policy, const Path& file, OperationContext& context) {
  if (file.native().find('\0') != std::string::npos) throw invalid("a path must not hold a NUL");
  // Twice, as a `..` after a folder that is not there leaves the rest unresolved.
  Path real = resolved(resolved(file));
  const auto holds_it = [&](const Path& place) { return lies_in(real, place); };
  if (holds_it(policy.work_root)) {
    // Each plugin has a folder in the deployment's.
    if (holds_it(context.work_folder().parent_path())) return real;
    throw invalid(
        fmt::format("{} belongs to another deployment; share it through a secret", file.string()));
  }
  if (std::ranges::any_of(policy.closed, holds_it) && std::ranges::none_of(policy.open, holds_it) &&
      !holds_it(context.resource("."))) {
    throw invalid(fmt::format(
        "{} is among the daemon's own files, which no blueprint may use; keep it in a secret, in "
        "~/.ssh, or outside the daemon's data and configuration folders",
        file.string()));
  }
  return real;
}

}  // namespace

void FilePolicy::check(const Path& file, OperationContext& context) const {
  static_cast<void>(judge(*this, file, context));
}

std::string FilePolicy::read(const Path& file, OperationContext& context,
                             std::size_t max_size) const {
  const Path real = judge(*this, file, context);
  const FileDescriptor opened{::open(real.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)};
  if (!opened) throw invalid(system_failure("open " + file.string()).what());

  const Path handle = fmt::format("/proc/self/fd/{}", opened.get());
  if (fs::read_symlink(handle) != real || !fs::is_regular_file(handle)) {
    throw invalid(fmt::format("{} is not a regular file", file.string()));
  }
  if (fs::file_size(handle) > max_size) {
    throw invalid(fmt::format("{} is larger than the limit of {} bytes", file.string(), max_size));
  }
  return read_file(handle, max_size);
}

}  // namespace tutti
