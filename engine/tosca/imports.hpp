#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/parse.hpp"
#include "engine/reading/files.hpp"
#include "engine/tosca/grammar.hpp"

namespace tutti::tosca {

struct File {
  struct Import {
    std::size_t file;
    std::string prefix;  ///< Its namespace; empty for the importer's own.
  };

  Item top;
  Path root;  ///< Where a path that begins with '/' starts.
  std::vector<Import> imports;

  [[nodiscard]] Item topology() const {
    return top[is_2(top) ? "service_template" : "topology_template"];
  }
};

/// A template's files, by the order of their units; the main file is the first.
struct Package {
  std::vector<File> files;
  std::optional<std::size_t> normative;  ///< The bundled file of the normative types.

  bool is_csar = false;  ///< It came as one, and so must hold all that it names.

  [[nodiscard]] const File& main() const { return files.front(); }
  [[nodiscard]] const File& file_of(const Item& item) const { return files[item.unit().order]; }
};

/// Follows the imports, breadth first. Gives up if the main file's version is unknown.
[[nodiscard]] Package load_package(reading::Files& files, const ParseOptions& options);

/// Where `file` lies in the repository that is defined by `repository`.
[[nodiscard]] std::string address_in(const Item& repository, const std::string& file);

}  // namespace tutti::tosca
