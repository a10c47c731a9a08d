#include "engine/cloudify/plugin_import.hpp"

#include <algorithm>
#include <charconv>
#include <compare>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cloudify/location.hpp"

namespace tutti::cloudify {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// The leading numbers of "2.14.7rc1"; none if it does not begin with one.
Numbers numbers_of(std::string_view text) {
  Numbers numbers;
  for (const std::string& part : split(text, ".")) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    if (error != std::errc{}) break;
    numbers.push_back(number);
    if (end != part.data() + part.size()) break;
  }
  return numbers;
}

/// Compares the first `count` numbers; a missing one is 0.
std::strong_ordering compare(Numbers left, Numbers right, std::size_t count) {
  left.resize(count);
  right.resize(count);
  return left <=> right;
}

std::strong_ordering compare(const Numbers& left, const Numbers& right) {
  return compare(left, right, std::max(left.size(), right.size()));
}

}  // namespace

PluginImport::PluginImport(std::string_view import) {
  import.remove_prefix(plugin_scheme.size());
  const std::size_t query = import.find('?');
  name_ = trim(import.substr(0, query));
  if (query == std::string_view::npos) return;
  for (const std::string& parameter : split(import.substr(query + 1), "&")) {
    const std::size_t equals = parameter.find('=');
    const std::string key{trim(parameter.substr(0, equals))};
    if (equals == std::string::npos || (key != "version" && key != "distribution")) {
      throw ImportError{fmt::format("unknown parameter '{}' in a plugin import", key),
                        "write plugin:NAME?version=RANGE"};
    }
    if (key != "version") continue;
    for (const std::string& clause : split(parameter.substr(equals + 1), ","))
      add_clause(trim(clause));
  }
}

void PluginImport::add_clause(std::string_view text) {
  if (text.empty()) return;
  const std::size_t end = std::min(text.find_first_not_of("<>=!~"), text.size());
  Clause clause{std::string{text.substr(0, end)}, numbers_of(trim(text.substr(end))),
                text.ends_with(".*")};
  const Strings comparisons{"", "=", "==", "===", "!=", "<", "<=", ">", ">=", "~="};
  if (clause.release.empty() || !contains(comparisons, clause.comparison)) {
    throw ImportError{fmt::format("'{}' is not a version range", text),
                      "write 2.14.7, or >=2.0,<3"};
  }
  range_.push_back(std::move(clause));
}

bool PluginImport::admits(const Release& release) const {
  return std::all_of(range_.begin(), range_.end(), [&](const Clause& clause) {
    const std::size_t count = clause.release.size();
    const auto order = clause.is_prefix ? compare(release, clause.release, count)
                                        : compare(release, clause.release);
    if (clause.comparison == "~=")
      return std::is_gteq(order) && std::is_eq(compare(release, clause.release, count - 1));
    if (clause.comparison == "!=") return std::is_neq(order);
    if (std::is_eq(order)) return clause.comparison != "<" && clause.comparison != ">";
    return clause.comparison.starts_with(std::is_lt(order) ? '<' : '>');
  });
}

const Path* PluginImport::best_in(const OrderedMap<Path>& import_map) const {
  const std::string bare = std::string{plugin_scheme} + name_;
  const std::string versioned = bare + "?version=";
  const Path* best = import_map.find(bare);
  Release highest;
  for (const auto& [import, file] : import_map) {
    if (!import.starts_with(versioned)) continue;
    const Release release = numbers_of(trim(import.substr(versioned.size())));
    if (!release.empty() && admits(release) && std::is_gteq(compare(release, highest))) {
      highest = release;
      best = &file;
    }
  }
  return best;
}

}  // namespace tutti::cloudify
