#pragma once

#include <cstddef>
#include <vector>

namespace tutti {

/// A directed graph that is asked, while it grows, whether one vertex leads to another.
class Reachability {
 public:
  explicit Reachability(std::size_t vertices) : forward_(vertices), backward_(vertices) {}

  void add_edge(std::size_t from, std::size_t to);

  /// Searches from both ends in turn, so it costs no more than twice the smaller side.
  [[nodiscard]] bool leads(std::size_t from, std::size_t to) const;

 private:
  std::vector<std::vector<std::size_t>> forward_;
  std::vector<std::vector<std::size_t>> backward_;
};

}  // namespace tutti
