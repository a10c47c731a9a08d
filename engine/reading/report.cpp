#include "engine/reading/report.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include <fmt/format.h>

#include "engine/reading/limits.hpp"

namespace tutti::reading {

void Report::add(Diagnostic diagnostic, const Unit& unit) {
  constexpr std::size_t longest_chain = 16;
  const bool error = diagnostic.severity == Severity::error;
  if (!error && warning_count() >= max_diagnostics) return;
  if (error && errors_ == max_diagnostics) {
    found_.emplace_back(std::numeric_limits<std::size_t>::max(),
                        Diagnostic{.message = fmt::format("stopped after {} errors", errors_)});
    throw GaveUp{};
  }
  const Unit* link = &unit;
  for (std::size_t count = 0; link->importer != nullptr && count < longest_chain; ++count) {
    diagnostic.notes.push_back(
        {link->import->span(), fmt::format("{} is imported here", link->location.name)});
    link = link->importer;
  }
  found_.emplace_back(unit.order, std::move(diagnostic));
  if (error) ++errors_;
}

bool Report::is_news(const yaml::Node* place, const std::string& message) {
  return said_.emplace(place, message).second;
}

bool Report::admits(Severity severity, const yaml::Node* place, const std::string& message) {
  if (severity == Severity::warning)
    return warning_count() < max_diagnostics && is_news(place, message);
  if (is_news(place, message)) return true;
  ++repeated_errors_;
  return false;
}

std::string Report::suggest_import(std::string_view import) {
  std::string hint = fmt::format("add {} to the imports", import);
  return !lacks_definitions && is_news(nullptr, hint) ? hint : "";
}

Diagnostics Report::take_diagnostics() {
  std::stable_sort(found_.begin(), found_.end(), [](const auto& left, const auto& right) {
    return std::tie(left.first, left.second.where.line, left.second.where.column) <
           std::tie(right.first, right.second.where.line, right.second.where.column);
  });
  Diagnostics diagnostics;
  for (auto& [order, diagnostic] : found_) diagnostics.push_back(std::move(diagnostic));
  return diagnostics;
}

void Report::correct(const yaml::Node& map, std::string meant, const yaml::Node::Entry& entry) {
  corrections_.emplace(std::pair{&map, std::move(meant)}, &entry);
}

const yaml::Node::Entry* Report::correction(const yaml::Node& map, std::string_view key) const {
  if (corrections_.empty()) return nullptr;
  const auto found = corrections_.find({&map, std::string{key}});
  return found != corrections_.end() ? found->second : nullptr;
}

void Report::allow_for_nodes(std::size_t count) {
  size_limit_ = plan_values + count * plan_values_per_node;
}

bool Report::can_grow(std::size_t weight) {
  size_ += weight;
  return size_ <= size_limit_;
}

}  // namespace tutti::reading
