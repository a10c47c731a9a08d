#include "storage/sql/conditions.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "storage/filter_rows.hpp"

namespace tutti::sql {
namespace {

using Operator = FilterRule::Operator;

/// Well inside what the databases allow one statement.
constexpr std::size_t max_arguments = 10'000;
constexpr std::size_t max_tests = 200;
constexpr std::size_t max_pattern_size = 4096;

/// LIKE patterns for `parts`, in which no character is special.
Strings patterns_for(const char* before, Strings parts, const char* after) {
  for (std::string& part : parts) {
    for (const char* special : {"\\", "%", "_"}) {
      part = replace_all(part, special, std::string{"\\"} + special);
    }
    part.insert(0, before).append(after);
  }
  return parts;
}

std::string within(const Field& field, const std::string& test) {
  return "(" + (field.within.empty() ? test : replace_all(field.within, "{}", test)) + ")";
}

/// Unlike NOT, it holds for a null too.
std::string negated(const std::string& test) {
  return test + " IS NOT TRUE";
}

/// Truth is a number in a column, but in PostgreSQL not in an expression.
std::string comparable(const Field& field) {
  if (field.type != Field::Type::boolean) return field.expression;
  return fmt::format("CAST({} AS INTEGER)", field.expression);
}

}  // namespace

Conditions::Conditions(Transaction& transaction, const Listing& listing, const Reach& reach,
                       const ListQuery& query, Goal goal)
    : listing_{listing}, goal_{goal} {
  if (!listing.owned.empty()) {
    Reach::Condition condition = reach.condition(listing.owned, listing.owner);
    clauses_.push_back(std::move(condition.text));
    for (std::string& argument : condition.arguments) add_text(std::move(argument));
  }
  if (!listing.condition.empty()) clauses_.emplace_back(listing.condition);
  for (const auto& [name, values] : query.filters) {
    const Field field = listing.field(name);
    if (values.empty()) continue;
    const bool is_pattern = field.type == Field::Type::pattern;
    clauses_.push_back(is_pattern ? like_any(field, values) : any_of(field, values));
  }
  for (const ListQuery::Range& range : query.ranges) add_range(listing.field(range.field), range);
  add_search(query);
  for (const FilterRule& rule : query.rules) add_rule(rule);
  for (const std::string& id : query.filter_ids) {
    if (listing.labelled.empty()) throw invalid("this list takes no '_filter_id'");
    const std::string resource = fmt::format("{}s", listing.labelled);
    const FilterRecord filter = get_filter(transaction, reach.with_globals(), resource, id);
    for (const FilterRule& rule : filter.rules) add_rule(rule);
  }
}

std::string Conditions::text() const {
  if (clauses_.size() + tests_ > max_tests || arguments_.size() > max_arguments) {
    throw invalid(
        fmt::format("a list takes at most {} conditions and {} values", max_tests, max_arguments));
  }
  return clauses_.empty() ? "1 = 1" : join(clauses_, " AND ");
}

void Conditions::add_search(const ListQuery& query) {
  Strings tests;
  const auto look_in = [&](const Field& field, const std::string& part) {
    tests.push_back(like_any(field, patterns_for("%", {part}, "%")));
  };
  if (!query.search.empty()) look_in(listing_.fields.front(), query.search);
  if (!query.search_name.empty()) look_in(listing_.field("display_name"), query.search_name);
  if (!tests.empty()) clauses_.push_back("(" + join(tests, " OR ") + ")");
}

void Conditions::add_range(const Field& field, const ListQuery::Range& range) {
  const auto bound = [&](const char* comparison, const std::string& value) {
    if (value.empty()) return;
    add_argument(field, value);
    clauses_.push_back(within(field, comparable(field) + comparison));
  };
  bound(" >= ?", range.from);
  bound(" < ?", range.to);
}

void Conditions::add_rule(const FilterRule& rule) {
  try {
    const bool of_label = rule.type == FilterRule::Type::label;
    clauses_.push_back(of_label ? label_test(rule) : attribute_test(rule));
  } catch (const Error& error) {
    throw InvalidFilterRule{to_value(rule), error.what()};
  }
}

std::string Conditions::any_of(const Field& field, const Strings& values) {
  for (const std::string& value : values) add_argument(field, value);
  return within(
      field, fmt::format("{} IN ({})", comparable(field), join(Strings(values.size(), "?"), ", ")));
}

std::string Conditions::like_any(const Field& field, const Strings& patterns) {
  for (const std::string& pattern : patterns) {
    if (pattern.size() > max_pattern_size) {
      throw invalid(fmt::format("the text to look for in '{}' is too long", field.name));
    }
    add_text(pattern);
  }
  tests_ += patterns.size();
  // Our LIKE ignores case, as SQLite's does.
  const std::string like = field.expression + " LIKE ? ESCAPE '\\'";
  return within(field, join(Strings(patterns.size(), like), " OR "));
}

std::string Conditions::contains_any(const Field& field, const Strings& parts) {
  for (const std::string& part : parts) add_text(part);
  tests_ += parts.size();
  // The databases share no other way to look for text in its own case.
  const std::string test = fmt::format("replace({0}, ?, '') <> {0}", field.expression);
  return within(field, join(Strings(parts.size(), test), " OR "));
}

std::string Conditions::label_test(const FilterRule& rule) {
  if (listing_.labelled.empty()) throw invalid("what this list holds has no labels");
  // `test` has {} for the rule's values, if it is about them.
  const auto labels_where = [&](const std::string& test) {
    add_text(rule.key);
    for (const std::string& value : rule.values) add_text(value);
    return fmt::format("(SELECT item FROM {}_labels WHERE name = ?{})", listing_.labelled,
                       replace_all(test, "{}", join(Strings(rule.values.size(), "?"), ", ")));
  };
  const std::string key{listing_.key};
  // The database cannot start from the labels if they are held against an expression.
  const std::string is_among = key + (goal_ == Goal::one_page ? " + 0 IN " : " IN ");
  switch (rule.test) {
    case Operator::is_null:
      return key + " NOT IN " + labels_where("");
    case Operator::is_not_null:
      return is_among + labels_where("");
    case Operator::any_of:
      return is_among + labels_where(" AND value IN ({})");
    case Operator::not_any_of:
      return "EXISTS " + labels_where(" AND value NOT IN ({}) AND item = " + key);
    default:
      // Most rows lack those values, and need no look-up of their own.
      const std::string lacks_them = key + " NOT IN " + labels_where(" AND value IN ({})");
      return fmt::format("({} OR EXISTS {})", lacks_them,
                         labels_where(" AND value NOT IN ({}) AND item = " + key));
  }
}

std::string Conditions::attribute_test(const FilterRule& rule) {
  const Field field = listing_.field(rule.key);
  if (rule.test == Operator::any_of) return any_of(field, rule.values);
  if (rule.test == Operator::not_any_of) return negated(any_of(field, rule.values));
  if (field.type != Field::Type::text) throw invalid(fmt::format("'{}' is not text", field.name));
  switch (rule.test) {
    case Operator::contains:
      return contains_any(field, rule.values);
    case Operator::not_contains:
      return negated(contains_any(field, rule.values));
    case Operator::contains_in_any_case:
      return like_any(field, patterns_for("%", rule.values, "%"));
    case Operator::starts_with:
      return like_any(field, patterns_for("", rule.values, "%"));
    case Operator::ends_with:
      return like_any(field, patterns_for("%", rule.values, ""));
    default:
      return within(field, field.expression + " <> ''");
  }
}

void Conditions::add_argument(const Field& field, const std::string& text) {
  const auto add = [&](const auto& value, std::string_view expected) {
    if (!value) throw invalid(fmt::format("'{}' needs {}, not '{}'", field.name, expected, text));
    arguments_.emplace_back(*value);
  };
  switch (field.type) {
    case Field::Type::integer:
      return add(parse_number<std::int64_t>(text), "an integer");
    case Field::Type::boolean: {
      const std::string word = ascii_lower(text);
      const bool is_boolean = word == "true" || word == "false";
      return add(is_boolean ? std::optional{word == "true"} : std::nullopt, "true or false");
    }
    case Field::Type::time:
      return add(parse_time(text), "a time such as 2024-08-12T15:16:13Z");
    case Field::Type::text:
    case Field::Type::pattern:
      return add_text(text);
  }
}

void Conditions::add_text(std::string text) {
  arguments_.emplace_back(texts_.emplace_back(std::move(text)));
}

}  // namespace tutti::sql
