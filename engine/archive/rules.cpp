#include "engine/archive/rules.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {

void check_archive_size(std::size_t size, std::string_view subject) {
  if (size <= max_archive_size) return;
  throw invalid(fmt::format("{} is larger than the limit of {} MiB for an archive", subject,
                            max_archive_size >> 20));
}

void check_unpacked_size(std::uint64_t size, std::string_view subject) {
  if (size <= max_unpacked_size) return;
  throw invalid(fmt::format("{} holds more than the limit of {} MiB for an unpacked blueprint",
                            subject, max_unpacked_size >> 20));
}

void check_entry_count(std::size_t count, std::string_view subject) {
  if (count <= max_archive_entries) return;
  throw invalid(fmt::format("{} holds more than the limit of {} files and folders", subject,
                            max_archive_entries));
}

bool is_macos_litter(std::string_view name) {
  return name == "__MACOSX" || name == ".DS_Store" || name.starts_with("._");
}

bool leads_outside(const Path& path) {
  const Path normal = path.lexically_normal();
  return normal.is_absolute() || (!normal.empty() && *normal.begin() == "..");
}

}  // namespace tutti
