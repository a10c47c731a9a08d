#include "plugins/common/cloud/host.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::cloud {
namespace {

constexpr std::size_t max_file_size = std::size_t{4} << 20;

bool is_rooted(std::string_view path) {
  return path.starts_with('/') || path.starts_with("~/");
}

void add_paths_in(const Value& value, Strings& paths) {
  if (value.is_string() && is_rooted(value.as_string())) paths.push_back(value.as_string());
  if (!value.is_map()) return;
  for (const auto& [key, item] : value.as_map()) add_paths_in(item, paths);
}

}  // namespace

Host::Host(OperationContext& context, const Settings& settings)
    : context_{context},
      settings_{settings},
      lent_{contains(settings.lent_to, "*") ||
            contains(settings.lent_to, context.execution().tenant)} {}

std::string Host::variable(const char* name) const {
  const char* value = lent_ ? std::getenv(name) : nullptr;
  return value == nullptr ? "" : from_operator_.emplace_back(value);
}

std::optional<Value> Host::config_file(const std::string& path) const {
  if (!lent_) return std::nullopt;
  std::string text;
  try {
    text = read_file(on_host(path).value_or(Path{path}));
  } catch (const Error&) {
    return std::nullopt;
  }
  try {
    Value content = settings_.read_yaml(text, path);
    add_paths_in(content, from_operator_);
    return content;
  } catch (const std::exception&) {
    // The parser's message would quote a line, which may be the password's.
    throw invalid(fmt::format("cannot use {}: it is neither valid YAML nor JSON", path));
  }
}

Path Host::readable(std::string_view path) const {
  Path file = place_of(path);
  if (std::error_code unreadable; std::filesystem::exists(file, unreadable)) return file;
  if (!is_rooted(path)) return context_.resource(path);
  throw invalid(fmt::format("there is no file '{}'{}", path, hint()));
}

std::string Host::read(std::string_view path) const {
  // `readable` has judged the path. This still refuses a device or a pipe.
  return FilePolicy{}.read(readable(path), context_, max_file_size);
}

Path Host::writable(std::string_view path) const {
  Path file = place_of(path);
  if (!std::filesystem::exists(file.parent_path())) make_private_folder(file.parent_path());
  return file;
}

std::string Host::hint() const {
  if (lent_) return {};
  return fmt::format(
      "; the manager's own files and credentials are not lent to tenant '{}' (see "
      "--lend-credentials-to)",
      context_.execution().tenant);
}

std::optional<Path> Host::on_host(std::string_view path) const {
  if (!lent_ || !is_rooted(path)) return std::nullopt;
  if (path.starts_with('/')) return Path{path};
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0') return std::nullopt;
  return Path{home + std::string{path.substr(1)}};
}

Path Host::in_work_folder(std::string_view path) const {
  const Path folder = context_.work_folder();
  // A path that `writable` gave may come back through a runtime property.
  const Path inside = path.starts_with(folder.string() + "/")
                          ? Path{path}.lexically_relative(folder)
                          : Path{path.starts_with("~/") ? path.substr(1) : path}.relative_path();
  const std::optional<Path> file = resolve_inside(folder, inside.string());
  if (!file) throw invalid(fmt::format("'{}' leads out of the deployment's files", path));
  return *file;
}

Path Host::place_of(std::string_view path) const {
  const std::optional<Path> file = on_host(path);
  if (!file) return in_work_folder(path);
  if (!contains(from_operator_, path)) settings_.file_policy.check(*file, context_);
  return *file;
}

}  // namespace tutti::cloud
