#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

// Each function throws an Error that names the path and the cause.

namespace tutti {

using Path = std::filesystem::path;

/// Refuses a file of more than `max_size` bytes without reading it all.
[[nodiscard]] std::string read_file(const Path& path,
                                    std::size_t max_size = std::numeric_limits<std::size_t>::max());

/// Creates or overwrites.
void write_file(const Path& path, std::string_view content, unsigned mode = 0644);

/// After a power cut the file is either as it was or complete. Only its owner may read it.
void write_private_file_durably(const Path& path, std::string_view content);

/// Makes the folder and its parents; the last is for its owner alone.
void make_private_folder(const Path& path);

/// `relative` under `root`, with links and `..` resolved; nothing if that leads outside `root`.
/// The file need not exist.
[[nodiscard]] std::optional<Path> resolve_inside(const Path& root, const Path& relative);

/// A new private folder, removed with all it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const Path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(TemporaryFolder&& other) noexcept;
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace tutti
