#include "api/http/constraints.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::http {
namespace {

using Operator = FilterRule::Operator;

void add_pattern(const Fields& pattern, const std::string& field, ListQuery& query) {
  static const OrderedMap<Operator> tests{{"contains", Operator::contains_in_any_case},
                                          {"starts_with", Operator::starts_with},
                                          {"ends_with", Operator::ends_with},
                                          {"equals_to", Operator::any_of}};
  for (const std::string& name : pattern.all().keys()) {
    const Operator* test = tests.find(name);
    if (test == nullptr) {
      throw invalid(fmt::format("a pattern in 'constraints' takes {}, not '{}'",
                                join(tests.keys(), ", "), name));
    }
    if (const auto text = pattern.text(name)) {
      query.rules.push_back({.key = field, .test = *test, .values = {*text}});
    }
  }
}

}  // namespace

void add_constraints(const Fields& constraints, ListQuery& query) {
  // What a pattern is held against.
  static const OrderedMap<std::string> patterns{{"name_pattern", "_name"},
                                                {"display_name_specs", "display_name"},
                                                {"id_specs", "_id"},
                                                {"key_specs", "_id"}};
  const auto require_one_of = [&](const char* field, Strings values) {
    if (!values.empty()) query.rules.push_back({.key = field, .values = std::move(values)});
  };
  for (const std::string& name : constraints.all().keys()) {
    if (!constraints.has(name)) continue;
    if (const std::string* field = patterns.find(name)) {
      add_pattern(Fields{constraints.map(name)}, *field, query);
    } else if (name == "filter_id") {
      query.filter_ids.push_back(constraints.required_text(name));
    } else if (name == "tenants") {
      require_one_of("tenant_name", constraints.strings(name));
    } else if (name == "valid_values") {
      require_one_of("_id", constraints.strings(name));
    } else if (name == "deployment_id") {
      require_one_of("deployment_id", {constraints.required_text(name)});
    } else if (name == "labels") {
      for (const Label& label : read_labels(constraints.list(name), {})) {
        query.rules.push_back(
            {FilterRule::Type::label, label.key, Operator::any_of, {label.value}});
      }
    } else {
      throw invalid(fmt::format("'constraints' takes no '{}'", name));
    }
  }
}

}  // namespace tutti::http
