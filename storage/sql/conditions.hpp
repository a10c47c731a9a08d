#pragma once

#include <deque>
#include <string>
#include <vector>

#include "storage/sql/listing.hpp"

namespace tutti::sql {

/// The WHERE clause of a list, with its arguments.
class Conditions {
 public:
  /// A page is best found by going through the rows in its order until it is full, and all rows by
  /// starting from those that have a label.
  enum class Goal { all_rows, one_page };

  /// Throws Error for a query that the listing cannot answer.
  Conditions(Transaction& transaction, const Listing& listing, const Reach& reach,
             const ListQuery& query, Goal goal = Goal::all_rows);
  Conditions(const Conditions&) = delete;
  Conditions& operator=(const Conditions&) = delete;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }

 private:
  void add_search(const ListQuery& query);
  void add_range(const Field& field, const ListQuery::Range& range);
  void add_rule(const FilterRule& rule);

  // Each returns a test, and adds the arguments that it takes.
  std::string any_of(const Field& field, const Strings& values);
  std::string like_any(const Field& field, const Strings& patterns);
  std::string contains_any(const Field& field, const Strings& parts);
  std::string label_test(const FilterRule& rule);
  std::string attribute_test(const FilterRule& rule);

  void add_argument(const Field& field, const std::string& text);
  void add_text(std::string text);

  const Listing& listing_;
  Goal goal_;
  Strings clauses_;
  std::size_t tests_ = 0;
  std::vector<Argument> arguments_;
  std::deque<std::string> texts_;  ///< What the arguments refer to.
};

}  // namespace tutti::sql
