#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/parse.hpp"
#include "engine/reading/item.hpp"
#include "engine/yaml/document.hpp"

namespace tutti::reading {

/// The files of a blueprint, which all its Items point into.
class Files {
 public:
  Files(const ParseOptions& options, const Language& language);
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;

  /// False, and reported, if it is not valid YAML.
  bool read_main(Location location, std::string_view bytes);

  /// What is at the unit's location, parsed once however often it is imported. Nothing, and
  /// reported, if it is not valid YAML. Throws Error if it cannot be read.
  const yaml::Node* read(const Unit& unit);
  const yaml::Node* read(const Unit& unit, std::string_view bytes);

  /// Gives up, at the import `written`, past the limits on a blueprint's size.
  Unit& add(const Unit& unit, const Item& written);

  [[nodiscard]] Report& report() { return report_; }
  [[nodiscard]] Unit& main() { return units_.front(); }
  /// In the order in which they were added.
  [[nodiscard]] const std::deque<Unit>& units() const { return units_; }
  [[nodiscard]] const std::vector<Path>& local_files() const { return local_files_; }

 private:
  const ParseOptions& options_;
  Report report_;
  OrderedMap<std::unique_ptr<yaml::Document>> documents_;
  std::deque<Unit> units_;
  std::vector<Path> local_files_;
  std::size_t weight_ = 0;
};

}  // namespace tutti::reading
