#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/files.hpp"
#include "engine/parse.hpp"

namespace tutti::reading {

/// Where a file of a blueprint comes from.
struct Location {
  enum class Kind { file, url, bundled };

  Kind kind = Kind::file;
  std::string id;    ///< The same for every spelling: a resolved path, a URL or a library's name.
  std::string name;  ///< For diagnostics.
  Path path;         ///< Of a file, absolute. Its imports are relative to this.

  std::optional<Path> root;  ///< What the file's imports and scripts must stay inside.
  Path script_folder;        ///< That of the main file, or of the imported blueprint's.
  std::string blueprint;     ///< The id of the imported blueprint that the file belongs to, if any.
};

/// Why an import leads nowhere.
class ImportError : public Error {
 public:
  explicit ImportError(const std::string& message, std::string hint = {});

  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

inline constexpr std::string_view blueprint_scheme = "blueprint:";
inline constexpr auto import_map_hint = "an import map can name a local file for it";

/// `context` gives the root and the blueprint. Throws Error.
[[nodiscard]] Location locate_main_file(const Path& file, Location context);

// The places that the file at `importer` may import from. Each throws ImportError.

[[nodiscard]] Location bundled(std::string_view library, const Location& importer);
[[nodiscard]] Location locate_url(const std::string& url, const Location& importer,
                                  const ParseOptions& options);
/// Nothing if there is no such file, which missing_file explains.
[[nodiscard]] std::optional<Location> find_file(const std::string& written,
                                                const Location& importer);
[[nodiscard]] ImportError missing_file(const std::string& written, const Location& importer);
/// Whoever runs Tutti wrote the import map, so its files are not confined.
[[nodiscard]] Location locate_mapped(const std::string& import, const Path& file, Location context);

/// The bytes of a file, a URL or a plugin's library. Throws Error.
[[nodiscard]] std::string read_location(const Location& location, const ParseOptions& options);

[[nodiscard]] bool is_file(const Path& path);
[[nodiscard]] std::string path_of_file_url(std::string_view url);
[[nodiscard]] Path path_of_url(std::string_view url);
[[nodiscard]] std::string join_url(std::string_view base, const std::string& relative);

/// "did you mean" for a file beside the one that is missing.
[[nodiscard]] std::string similar_file(const Path& missing);

/// Whether `text` begins with a scheme and `://`, or with `file:`.
[[nodiscard]] bool is_url(std::string_view text);

}  // namespace tutti::reading
