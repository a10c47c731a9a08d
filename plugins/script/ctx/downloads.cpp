#include <algorithm>

#include <fmt/format.h>

#include "plugins/script/ctx/state.hpp"
#include "plugins/script/environment.hpp"
#include "plugins/script/python.hpp"
#include "plugins/script/resource.hpp"

namespace tutti::ctx {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_template_size = std::size_t{16} << 20;
constexpr int max_folder_depth = 32;
/// Links can make a few folders look like billions.
constexpr std::size_t max_folder_entries = 100'000;

const std::string& text_argument(const Map& arguments, std::string_view name) {
  const Value& value = arguments.get(name);
  if (!value.is_string() || value.as_string().find('\0') != std::string::npos) {
    throw invalid(fmt::format("{} must be a path, not {}", name, describe(value.kind())));
  }
  return value.as_string();
}

/// The one given, or else the resource's own name in a new private folder.
std::string target_for(State& state, const Map& arguments, const Path& resource) {
  if (arguments.get("target_path").truthy()) return text_argument(arguments, "target_path");
  const std::string folder = fresh_folder_in(state.temporary_root);
  state.reply.downloads.push_back({.target = folder, .is_folder = true, .mode = 0700});
  const Path name =
      resource.has_filename() ? resource.filename() : resource.parent_path().filename();
  return name.empty() || name == "." || name == ".." ? folder : (folder / name).string();
}

Download copy_of(const Path& source, const std::string& target) {
  const bool is_program = (fs::status(source).permissions() & fs::perms::owner_exec) != fs::perms{};
  return {.target = target, .mode = is_program ? 0755U : 0644U, .source = source};
}

/// Each entry is resolved anew, as it may be a link.
void add_folder(State& state, const Path& resource, const Path& target, int depth) {
  if (depth > max_folder_depth) {
    throw invalid(
        fmt::format("{} is more than {} folders deep", resource.string(), max_folder_depth));
  }
  state.reply.downloads.push_back({.target = target, .is_folder = true, .mode = 0755});
  for (const auto& entry : fs::directory_iterator{state.context.resource(resource.string())}) {
    if (state.reply.downloads.size() > max_folder_entries) {
      throw invalid(
          fmt::format("a folder to download may hold at most {} entries, with links followed",
                      max_folder_entries));
    }
    const Path name = entry.path().filename();
    const Path source = state.context.resource((resource / name).string());
    if (fs::is_directory(source)) {
      add_folder(state, resource / name, target / name, depth + 1);
    } else {
      state.reply.downloads.push_back(copy_of(source, target / name));
    }
  }
}

}  // namespace

Value download_resource(State& state, Words& words) {
  const Map arguments = words.take_arguments({"resource_path", "target_path"}, 1);
  const std::string& resource = text_argument(arguments, "resource_path");
  const Path source = resource_file(state.context, resource);
  const std::string target = target_for(state, arguments, resource);
  state.reply.downloads.push_back(copy_of(source, target));
  return target;
}

Value download_rendered(State& state, Words& words) {
  const Map arguments =
      words.take_arguments({"resource_path", "target_path", "template_variables"}, 1);
  const std::string& resource = text_argument(arguments, "resource_path");
  const Value& variables = arguments.get("template_variables");
  if (variables.truthy() && !variables.is_map()) {
    throw invalid(
        fmt::format("template_variables must be a map, not {}", describe(variables.kind())));
  }
  const Path source = resource_file(state.context, resource);
  std::string text =
      render_template(state.context, state.runner, resource, read_file(source, max_template_size),
                      variables.is_map() ? variables.as_map() : Map{});

  const std::string target = target_for(state, arguments, resource);
  state.reply.downloads.push_back(
      {.target = target, .mode = copy_of(source, target).mode, .content = std::move(text)});
  return target;
}

Value download_directory(State& state, Words& words) {
  const Map arguments = words.take_arguments({"directory", "target_path"}, 1);
  const std::string& resource = text_argument(arguments, "directory");
  if (!fs::is_directory(state.context.resource(resource))) {
    throw not_found("the blueprint's folder", resource);
  }
  const std::string target = target_for(state, arguments, resource);
  add_folder(state, resource, target, 0);
  return target;
}

}  // namespace tutti::ctx
