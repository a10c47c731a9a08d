#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/files.hpp"

// What packing and unpacking agree on. A check throws an Error that names `subject` and the limit.

namespace tutti {

inline constexpr std::size_t max_archive_size = std::size_t{256} << 20;
inline constexpr std::uint64_t max_unpacked_size = std::uint64_t{1} << 30;
inline constexpr std::size_t max_archive_entries = 100'000;

void check_archive_size(std::size_t size, std::string_view subject);
void check_unpacked_size(std::uint64_t size, std::string_view subject);
void check_entry_count(std::size_t count, std::string_view subject);

/// Whether macOS leaves files or folders of this name beside the user's own.
[[nodiscard]] bool is_macos_litter(std::string_view name);

/// Whether a path, judged by its text alone, leads out of the folder that it starts from.
[[nodiscard]] bool leads_outside(const Path& path);

/// One file, folder or link of an archive.
struct ArchiveEntry {
  enum class Kind { file, folder, symbolic_link, hard_link, special };

  Kind kind = Kind::file;
  Path name;
  Path target;  ///< Of a link.
  std::uint64_t size = 0;
  bool executable = false;

  /// All that is kept of owners and permissions.
  [[nodiscard]] unsigned mode() const { return kind == Kind::file && !executable ? 0644 : 0755; }
};

}  // namespace tutti
