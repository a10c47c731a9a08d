#include "engine/reading/dependencies.hpp"

#include <limits>

#include <fmt/format.h>

#include "engine/reading/limits.hpp"

namespace tutti::reading {

struct Dependencies::Visit {
  std::size_t vertex;
  std::size_t edges_taken = 0;
  /// The path is in no reported cycle from this depth on. Cycles that overlap are reported as one,
  /// since one edit often mends them all.
  std::size_t clean_from = 0;
};

void Dependencies::add(std::size_t from, std::size_t to, std::string_view verb, const Item& where) {
  edges_[from].push_back({to, verb, where});
}

std::vector<std::size_t> Dependencies::order(std::string_view plural, Severity severity) const {
  constexpr std::size_t unseen = std::numeric_limits<std::size_t>::max();
  constexpr std::size_t done = unseen - 1;
  std::vector<std::size_t> depths(names_.size(), unseen);
  std::vector<std::size_t> ordered;
  std::vector<Visit> path;  // No recursion: a chain may be as long as the blueprint.
  for (std::size_t first = 0; first < names_.size(); ++first) {
    if (depths[first] != unseen) continue;
    depths[first] = 0;
    path.push_back({first});
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.edges_taken == edges_[visit.vertex].size()) {
        depths[visit.vertex] = done;
        ordered.push_back(visit.vertex);
        path.pop_back();
        continue;
      }
      const std::size_t next = edges_[visit.vertex][visit.edges_taken++].to;
      if (depths[next] == unseen) {
        depths[next] = path.size();
        path.push_back({next, 0, visit.clean_from});
      } else if (depths[next] != done && depths[next] >= visit.clean_from) {
        report_cycle(path, depths[next], plural, severity);
        for (std::size_t depth = depths[next]; depth < path.size(); ++depth)
          path[depth].clean_from = depth + 1;
      }
    }
  }
  return ordered;
}

void Dependencies::report_cycle(const std::vector<Visit>& path, std::size_t start,
                                std::string_view plural, Severity severity) const {
  constexpr std::size_t most_shown = 50;
  const auto edge_at = [&](std::size_t depth) -> const Edge& {
    return edges_[path[depth].vertex][path[depth].edges_taken - 1];
  };
  std::string cycle = names_[path[start].vertex];
  Notes notes;
  for (std::size_t depth = start; depth < path.size(); ++depth) {
    const Edge& edge = edge_at(depth);
    if (notes.size() < most_shown || depth + 1 == path.size()) {
      cycle += " -> " + names_[edge.to];
      notes.push_back(edge.where.note(
          fmt::format("'{}' {} '{}'", names_[path[depth].vertex], edge.verb, names_[edge.to])));
    } else if (depth - start == most_shown) {
      cycle += fmt::format(" -> ({} more)", path.size() - 1 - depth);
    }
  }
  // The error's own position shows the first edge.
  notes.erase(notes.begin());
  edge_at(start).where.tell(
      {.message = fmt::format("{} form a cycle: {}", plural, cycle), .severity = severity},
      std::move(notes));
}

void check_derivation_depth(const Item& type, std::size_t depth) {
  if (depth <= max_depth) return;
  type.give_up(fmt::format("types are derived from one another deeper than the limit of {} levels",
                           max_depth));
}

}  // namespace tutti::reading
