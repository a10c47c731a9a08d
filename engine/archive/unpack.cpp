// An archive is read twice: first to judge every name and size, then to write. So a hostile one
// writes nothing, and the top folder is known before the first file is.

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/utf8.hpp"
#include "engine/archive/archive.hpp"
#include "engine/archive/reader.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;
using Kind = ArchiveEntry::Kind;

constexpr std::size_t max_path_length = 1024;
constexpr std::size_t max_name_length = 255;

[[noreturn]] void refuse(const Path& name, std::string_view reason) {
  constexpr std::size_t shown = 200;
  throw invalid(to_printable_utf8(
      fmt::format("the archive's entry '{}' {}", name.native().substr(0, shown), reason)));
}

void check_length(const ArchiveEntry& entry) {
  if (std::max(entry.name.native().size(), entry.target.native().size()) > max_path_length) {
    refuse(entry.name, fmt::format("has a path past the limit of {} bytes", max_path_length));
  }
  for (const Path& part : entry.name) {
    if (part.native().size() > max_name_length) {
      refuse(entry.name, fmt::format("has a name past the limit of {} bytes", max_name_length));
    }
  }
}

/// "./a//b/" is "a/b", and "." is empty.
Path tidy(const Path& path) {
  const Path normal = path.lexically_normal();
  if (normal == ".") return {};
  return normal.has_filename() ? normal : normal.parent_path();
}

/// The entry with its name, and a link's target, as plain paths from the archive's root. Nothing
/// for one that is left out.
std::optional<ArchiveEntry> vet(ArchiveEntry entry) {
  check_length(entry);
  if (leads_outside(entry.name)) refuse(entry.name, "lies outside the blueprint");
  entry.name = tidy(entry.name);
  const auto is_litter = [](const Path& part) { return is_macos_litter(part.native()); };
  if (entry.name.empty() || std::any_of(entry.name.begin(), entry.name.end(), is_litter)) {
    return std::nullopt;
  }
  if (entry.kind == Kind::special) refuse(entry.name, "is not a file, a folder or a link");
  if (entry.kind == Kind::symbolic_link) entry.target = entry.name.parent_path() / entry.target;
  entry.target = tidy(entry.target);
  return entry;
}

/// What unpacking will make. Only a folder has anything under it, so no write goes through a link.
class Layout {
 public:
  explicit Layout(std::string_view bytes) {
    ArchiveReader reader{bytes};
    while (auto read = reader.next()) {
      if (auto entry = vet(*std::move(read))) add(*std::move(entry));
    }
    if (kinds_.empty()) throw invalid("the archive is empty");
    find_top_folder();
    for (const ArchiveEntry& link : symbolic_links_) {
      if (leads_outside(link.target) || leads_outside(below_top(link.target))) {
        refuse(link.name, "is a link to a place outside the blueprint");
      }
    }
  }

  [[nodiscard]] Path below_top(const Path& name) const {
    return top_.empty() ? name : name.lexically_relative(top_);
  }
  /// A folder comes before what it holds.
  [[nodiscard]] const std::map<std::string, Kind>& kinds() const { return kinds_; }
  [[nodiscard]] const std::vector<ArchiveEntry>& symbolic_links() const { return symbolic_links_; }

 private:
  void add(ArchiveEntry entry) {
    if (entry.kind == Kind::hard_link) {
      const auto target = kinds_.find(entry.target.native());
      if (target == kinds_.end() || target->second != Kind::file) {
        refuse(entry.name, "is a hard link to no earlier file of the archive");
      }
      entry.kind = Kind::file;
    }
    const bool is_new = claim(entry.name, entry.kind);
    Path folder = entry.name.parent_path();
    while (!folder.empty() && claim(folder, Kind::folder)) folder = folder.parent_path();
    if (is_new && entry.kind == Kind::symbolic_link) symbolic_links_.push_back(std::move(entry));
  }

  /// False if the name was there already.
  bool claim(const Path& name, Kind kind) {
    const auto [place, is_new] = kinds_.emplace(name.native(), kind);
    if (place->second != kind) refuse(name, "is more than one of a file, a folder and a link");
    check_entry_count(kinds_.size(), "the archive");
    return is_new;
  }

  void find_top_folder() {
    const auto at_top = [](const auto& entry) {
      return entry.first.find('/') == std::string::npos;
    };
    const auto& [first, kind] = *kinds_.begin();
    if (kind == Kind::folder && std::count_if(kinds_.begin(), kinds_.end(), at_top) == 1) {
      top_ = first;
    }
  }

  std::map<std::string, Kind> kinds_;
  std::vector<ArchiveEntry> symbolic_links_;
  Path top_;
};

void write_files(std::string_view bytes, const Layout& layout, const Path& destination) {
  ArchiveReader reader{bytes};
  while (auto read = reader.next()) {
    const auto entry = vet(*std::move(read));
    if (!entry || entry->kind == Kind::folder || entry->kind == Kind::symbolic_link) continue;
    if (entry->kind == Kind::hard_link && entry->target == entry->name) continue;
    const Path file = destination / layout.below_top(entry->name);
    fs::remove(file);  // Of two files with one name, the later wins.
    if (entry->kind == Kind::hard_link) {
      fs::create_hard_link(destination / layout.below_top(entry->target), file);
    } else {
      reader.extract(*entry, file);
    }
  }
}

/// Each target is written afresh as steps up, then steps down. The steps up cross real folders, so
/// no chain of such links can climb higher than its text says.
void write_symbolic_links(const Layout& layout, const Path& destination) {
  const Path root = "/";
  for (const ArchiveEntry& link : layout.symbolic_links()) {
    fs::create_symlink((root / link.target).lexically_relative(root / link.name.parent_path()),
                       destination / layout.below_top(link.name));
  }
}

}  // namespace

void unpack_archive(std::string_view bytes, const Path& destination) {
  const Layout layout{bytes};
  try {
    for (const auto& [name, kind] : layout.kinds()) {
      if (kind == Kind::folder) fs::create_directory(destination / layout.below_top(name));
    }
    write_files(bytes, layout, destination);
    write_symbolic_links(layout, destination);
  } catch (const fs::filesystem_error& error) {
    throw unavailable(fmt::format("cannot unpack the archive into {}: {}", destination.string(),
                                  error.code().message()));
  }
}

}  // namespace tutti
