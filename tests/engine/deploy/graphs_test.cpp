#include <set>
#include <vector>

#include "engine/deploy/hosting.hpp"
#include "engine/deploy/reachability.hpp"
#include "tests/engine/property.hpp"

namespace tutti::testing {

TEST_CASE("reachability agrees with the transitive closure as a graph grows") {
  check_property([] {
    constexpr std::size_t size = 8;
    Reachability graph{size};
    std::vector<std::set<std::size_t>> closure;
    for (std::size_t vertex = 0; vertex < size; ++vertex) closure.push_back({vertex});
    for (int edges = below(14); edges > 0; --edges) {
      const auto from = static_cast<std::size_t>(below(size));
      const auto to = static_cast<std::size_t>(below(size));
      graph.add_edge(from, to);
      const std::set<std::size_t> gained = closure[to];
      for (std::set<std::size_t>& reached : closure) {
        if (reached.contains(from)) reached.insert(gained.begin(), gained.end());
      }
      for (std::size_t one = 0; one < size; ++one) {
        for (std::size_t other = 0; other < size; ++other)
          RC_ASSERT(graph.leads(one, other) == closure[one].contains(other));
      }
    }
  });
}

TEST_CASE("each storey gets the nearest host below it, and a cycle gets none") {
  const std::vector<Storey> storeys{{false, 1}, {false, 2}, {true, 3},  {true},    {false, 0},
                                    {false},    {false, 7}, {false, 6}, {false, 3}};
  const std::vector<std::optional<std::size_t>> expected{2, 2, 2, 3, 2, {}, {}, {}, 3};
  CHECK(nearest_hosts(storeys) == expected);
}

}  // namespace tutti::testing
