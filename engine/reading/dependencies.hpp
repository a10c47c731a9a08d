#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "engine/reading/item.hpp"

namespace tutti::reading {

/// Which of some definitions need which, by their positions among `names`.
class Dependencies {
 public:
  explicit Dependencies(Strings names) : names_{std::move(names)}, edges_(names_.size()) {}

  /// `verb` is for the report of a cycle: "is derived from". It must outlive this.
  void add(std::size_t from, std::size_t to, std::string_view verb, const Item& where);

  /// Every position, each after those it needs. A cycle is reported as one among `plural`, and
  /// broken where it closes.
  [[nodiscard]] std::vector<std::size_t> order(std::string_view plural,
                                               Severity severity = Severity::error) const;

 private:
  struct Edge {
    std::size_t to;
    std::string_view verb;
    Item where;
  };
  struct Visit;

  void report_cycle(const std::vector<Visit>& path, std::size_t start, std::string_view plural,
                    Severity severity) const;

  Strings names_;
  std::vector<std::vector<Edge>> edges_;
};

/// Gives up if `type` has more ancestors than the limit allows.
void check_derivation_depth(const Item& type, std::size_t depth);

}  // namespace tutti::reading
