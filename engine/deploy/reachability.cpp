#include "engine/deploy/reachability.hpp"

#include <span>
#include <unordered_set>

namespace tutti {
namespace {

/// A depth-first search that takes one edge at a time.
class Search {
 public:
  Search(const std::vector<std::vector<std::size_t>>& edges, std::size_t start) : edges_{edges} {
    visit(start);
  }

  [[nodiscard]] bool has_seen(std::size_t vertex) const { return seen_.contains(vertex); }
  [[nodiscard]] bool is_over() const { return untaken_.empty(); }

  void step() {
    const std::size_t next = untaken_.back().front();
    untaken_.back() = untaken_.back().subspan(1);
    if (untaken_.back().empty()) untaken_.pop_back();
    visit(next);
  }

 private:
  void visit(std::size_t vertex) {
    if (seen_.insert(vertex).second && !edges_[vertex].empty())
      untaken_.emplace_back(edges_[vertex]);
  }

  const std::vector<std::vector<std::size_t>>& edges_;
  std::unordered_set<std::size_t> seen_;
  std::vector<std::span<const std::size_t>> untaken_;
};

}  // namespace

void Reachability::add_edge(std::size_t from, std::size_t to) {
  forward_[from].push_back(to);
  backward_[to].push_back(from);
}

bool Reachability::leads(std::size_t from, std::size_t to) const {
  if (forward_[from].empty() || backward_[to].empty()) return from == to;
  Search ahead{forward_, from};
  Search back{backward_, to};
  while (!ahead.has_seen(to) && !back.has_seen(from)) {
    if (ahead.is_over() || back.is_over()) return false;
    ahead.step();
    back.step();
  }
  return true;
}

}  // namespace tutti
