#include "cli/local/source.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/archive/archive.hpp"
#include "engine/archive/csar.hpp"
#include "engine/archive/rules.hpp"

namespace tutti::cli {
namespace {

namespace fs = std::filesystem;

bool has_extension(const Path& path, const std::vector<std::string>& extensions) {
  return contains(extensions, ascii_lower(path.extension().native()));
}

/// The bytes of `path` if it is an archive, or is named like one.
std::optional<std::string> read_archive(const Path& path) {
  // A pipe can be read only once, and that is for the parser to do.
  if (has_extension(path, {".yaml", ".yml"}) || !fs::is_regular_file(path)) return std::nullopt;
  std::string bytes = read_file(path, max_archive_size);
  if (archive_type(bytes) ||
      has_extension(path, {".zip", ".csar", ".tar", ".gz", ".tgz", ".bz2"})) {
    return bytes;
  }
  return std::nullopt;
}

}  // namespace

Source::Source(const Path& path, const std::string& main_name) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw invalid(fmt::format("cannot open {}: {}", path.string(), error.message()));

  const bool is_folder = fs::is_directory(status);
  const std::optional<std::string> archive = is_folder ? std::nullopt : read_archive(path);
  if (!is_folder && !archive) {
    shown_as_ = path.parent_path();
    // The entry of an unpacked CSAR brings the whole of it.
    const Path full = fs::absolute(path).lexically_normal();
    if (const std::optional<Csar> csar = find_csar(full, std::nullopt);
        csar && csar->root != full.parent_path())
      shown_as_ =
          (shown_as_ / csar->root.lexically_relative(full.parent_path())).lexically_normal();
    folder_ = shown_as_.empty() ? "." : shown_as_;
    main_file_ = path;
    return;
  }
  shown_as_ = path;
  folder_ = archive ? unpacked_.emplace().path() : path;
  try {
    if (archive) unpack_archive(*archive, folder_);
    main_file_ = find_main_file(folder_, main_name);
  } catch (const Error& failure) {
    throw invalid(fmt::format("{}: {}", path.string(), failure.what()));
  }
}

std::string Source::main_name() const {
  const auto full = [](const Path& path) { return fs::absolute(path).lexically_normal(); };
  return full(main_file_).lexically_relative(full(folder_)).string();
}

Diagnostics Source::with_own_paths(Diagnostics diagnostics) const {
  const auto rename = [this](SourceSpan& where) {
    // What is not in the folder is a URL or a bundled library.
    std::error_code ignored;
    if (where.file.empty() || !fs::exists(folder_ / where.file, ignored)) return;
    where.file = (shown_as_ / where.file).lexically_normal().string();
  };
  for (Diagnostic& diagnostic : diagnostics) {
    rename(diagnostic.where);
    for (Diagnostic::Note& note : diagnostic.notes) rename(note.where);
  }
  return diagnostics;
}

}  // namespace tutti::cli
