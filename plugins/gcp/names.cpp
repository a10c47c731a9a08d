#include "plugins/gcp/names.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::gcp {
namespace {

constexpr std::size_t longest_name = 63;
constexpr std::size_t kept_end = 6;
constexpr std::string_view projects = "projects/";

bool is_letter(char each) {
  return each >= 'a' && each <= 'z';
}

/// Empty if `link` names no project.
std::string_view from_project_on(std::string_view link) {
  if (link.starts_with(projects)) return link;
  const std::size_t slash = link.find("/projects/");
  return slash == std::string_view::npos ? "" : link.substr(slash + 1);
}

}  // namespace

std::string normal_name(std::string_view name) {
  std::string normal = ascii_lower(replace_all(name, "_", "-"));
  std::erase_if(normal, [](char each) {
    return !is_letter(each) && !contains("0123456789-", {&each, 1});
  });
  if (normal.empty() || !is_letter(normal.front())) normal.insert(normal.begin(), 'a');
  if (normal.size() > longest_name) {
    normal.erase(longest_name - kept_end, normal.size() - longest_name);
  }
  normal.erase(normal.find_last_not_of('-') + 1);
  return normal;
}

std::string path_of(std::string_view reference, std::string_view project,
                    std::string_view collection) {
  if (const std::string_view path = from_project_on(reference); !path.empty()) {
    return std::string{path};
  }
  for (const char* scope : {"global/", "regions/", "zones/"}) {
    if (reference.starts_with(scope)) return fmt::format("projects/{}/{}", project, reference);
  }
  return fmt::format("projects/{}/global/{}/{}", project, collection,
                     contains(reference, "/") ? std::string{reference} : normal_name(reference));
}

std::string_view within_project(std::string_view link) {
  const std::string_view path = from_project_on(link);
  return path.empty() ? link : path.substr(path.find('/', projects.size()) + 1);
}

std::string_view last_part(std::string_view link) {
  return link.substr(link.rfind('/') + 1);
}

}  // namespace tutti::gcp
