#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/files.hpp"
#include "engine/parse.hpp"

namespace tutti::cloudify {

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

inline constexpr std::string_view base_types_import = "cloudify/types/types.yaml";
inline constexpr std::string_view blueprint_scheme = "blueprint:";

[[nodiscard]] Location locate_main_file(const Path& file, const ParseOptions& options);

/// `import` is as written in the file at `importer`, less its namespace. Throws ImportError.
[[nodiscard]] Location locate_import(const std::string& import, const Location& importer,
                                     const ParseOptions& options);

/// The bytes at `location`, for a blueprint of version 1_`minor_version`. Throws Error.
[[nodiscard]] std::string read_location(const Location& location, int minor_version,
                                        const ParseOptions& options);

/// "did you mean" for a file beside the one that is missing.
[[nodiscard]] std::string similar_file(const Path& missing);

/// Whether `text` begins with a scheme and `://`, or with `file:`.
[[nodiscard]] bool is_url(std::string_view text);

}  // namespace tutti::cloudify
