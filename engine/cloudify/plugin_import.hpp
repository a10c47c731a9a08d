#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"
#include "core/ordered_map.hpp"

namespace tutti::cloudify {

inline constexpr std::string_view plugin_scheme = "plugin:";

/// An import of the form `plugin:NAME?version=RANGE`, whose range is written as in PEP 440. Only
/// the numbers of a release count: 2.0rc1 is 2.0.
class PluginImport {
 public:
  /// Throws ImportError for what is not of that form.
  explicit PluginImport(std::string_view import);

  [[nodiscard]] const std::string& name() const { return name_; }

  /// Of the entries `plugin:NAME?version=RELEASE`, the highest in the range; else the entry
  /// `plugin:NAME`; else nothing.
  [[nodiscard]] const Path* best_in(const OrderedMap<Path>& import_map) const;

 private:
  using Release = std::vector<std::uint64_t>;

  struct Clause {
    std::string comparison;
    Release release;
    bool is_prefix = false;  ///< "2.*"
  };

  void add_clause(std::string_view text);
  [[nodiscard]] bool admits(const Release& release) const;

  std::string name_;
  std::vector<Clause> range_;
};

}  // namespace tutti::cloudify
