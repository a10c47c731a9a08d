#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include <archive.h>
#include <archive_entry.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "engine/archive/archive.hpp"
#include "engine/archive/rules.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;
using Kind = ArchiveEntry::Kind;

bool is_within(const Path& path, const Path& folder) {
  return !leads_outside(path.lexically_relative(folder));
}

bool is_left_out(const Path& name) {
  return name == ".git" || name == ".hg" || name == ".svn" || is_macos_litter(name.native());
}

/// Lists what a folder's archive will hold, so that one past a limit is refused before it is read.
class FolderListing {
 public:
  FolderListing(const Path& folder, const FolderTest& is_private)
      : root_{fs::canonical(folder)},
        is_private_{is_private},
        subject_{"the folder " + folder.string()} {
    add_folder({}, root_);
  }

  /// In a fixed order, named from the folder. A file's target is where to read it.
  [[nodiscard]] const std::vector<ArchiveEntry>& entries() const { return entries_; }
  [[nodiscard]] const std::string& subject() const { return subject_; }

 private:
  void add_folder(const Path& name, const Path& place) {
    record({.kind = Kind::folder, .name = name});
    std::vector<fs::directory_entry> children{fs::directory_iterator{place}, {}};
    std::sort(children.begin(), children.end());
    open_folders_.push_back(place);
    for (const fs::directory_entry& child : children) {
      const Path child_name = child.path().filename();
      if (is_left_out(child_name)) continue;
      if (child.is_symlink()) {
        add_link(name / child_name, child.path());
      } else {
        add(name / child_name, child.path());
      }
    }
    open_folders_.pop_back();
  }

  /// Sockets, pipes and devices are passed over.
  void add(const Path& name, const Path& place) {
    const fs::file_status status = fs::status(place);
    if (fs::is_directory(status) && !(is_private_ && is_private_(place))) add_folder(name, place);
    if (!fs::is_regular_file(status)) return;
    record({.name = name,
            .target = place,
            .size = fs::file_size(place),
            .executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none});
  }

  /// A link within the folder stays a link. One that leads out is replaced by what it names.
  void add_link(const Path& name, const Path& place) {
    std::error_code dangling;
    const Path target = fs::canonical(place, dangling);
    if (dangling) return;
    if (is_within(target, root_)) {
      record({.kind = Kind::symbolic_link,
              .name = name,
              .target = target.lexically_relative(root_ / name.parent_path())});
    } else if (std::none_of(open_folders_.begin(), open_folders_.end(),
                            [&](const Path& open) { return is_within(open, target); })) {
      add(name, target);
    }
  }

  void record(ArchiveEntry entry) {
    check_unpacked_size(total_size_ += entry.size, subject_);
    entries_.push_back(std::move(entry));
    check_entry_count(entries_.size(), subject_);
  }

  Path root_;
  const FolderTest& is_private_;
  std::string subject_;
  std::vector<Path> open_folders_;  ///< A link to one of these, or above, would never end.
  std::vector<ArchiveEntry> entries_;
  std::uint64_t total_size_ = 0;
};

/// Writes no time, owner or other fact that would differ between two copies of a folder.
class TarGzWriter {
 public:
  TarGzWriter() {
    archive* const output = archive_.get();
    if (output == nullptr || header_ == nullptr) throw std::bad_alloc{};
    // GNU's format holds a name of any length as plain bytes, so no locale comes into it.
    check(archive_write_set_format_gnutar(output));
    check(archive_write_add_filter_gzip(output));
    check(archive_write_set_options(output, "gzip:compression-level=1,gzip:!timestamp"));
    check(archive_write_set_bytes_in_last_block(output, 1));
    check(archive_write_open(output, &bytes_, nullptr, append, nullptr));
  }

  void write(const ArchiveEntry& entry, std::string_view content) {
    archive_entry* const header = archive_entry_clear(header_.get());
    archive_entry_set_pathname(header, ("blueprint" / entry.name).c_str());
    archive_entry_set_size(header, static_cast<la_int64_t>(content.size()));
    archive_entry_set_perm(header, entry.mode());
    if (entry.kind == Kind::symbolic_link) {
      archive_entry_set_filetype(header, AE_IFLNK);
      archive_entry_set_symlink(header, entry.target.c_str());
    } else {
      archive_entry_set_filetype(header, entry.kind == Kind::folder ? AE_IFDIR : AE_IFREG);
    }
    check(archive_write_header(archive_.get(), header));
    if (!content.empty()) check(archive_write_data(archive_.get(), content.data(), content.size()));
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  [[nodiscard]] std::string finish() {
    check(archive_write_close(archive_.get()));
    return std::move(bytes_);
  }

 private:
  static la_ssize_t append(archive* /*output*/, void* bytes, const void* block, std::size_t size) {
    static_cast<std::string*>(bytes)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  }

  void check(la_ssize_t status) const {
    if (status >= ARCHIVE_OK) return;
    const char* cause = archive_error_string(archive_.get());
    throw unavailable(
        fmt::format("cannot pack the blueprint: {}", cause != nullptr ? cause : "unknown cause"));
  }

  std::string bytes_;  // Before archive_, which writes to it as it is freed.
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_write_new(), archive_write_free};
  std::unique_ptr<archive_entry, void (*)(archive_entry*)> header_{archive_entry_new(),
                                                                   archive_entry_free};
};

}  // namespace

std::string pack_folder(const Path& folder, const FolderTest& is_private) {
  try {
    const FolderListing listing{folder, is_private};
    TarGzWriter writer;
    for (const ArchiveEntry& entry : listing.entries()) {
      writer.write(entry, entry.kind == Kind::file ? read_file(entry.target, max_unpacked_size)
                                                   : std::string{});
      check_archive_size(writer.size(), listing.subject());
    }
    return writer.finish();
  } catch (const fs::filesystem_error& error) {
    throw invalid(
        fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
  }
}

}  // namespace tutti
