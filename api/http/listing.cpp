#include "api/http/listing.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "api/http/constraints.hpp"
#include "core/json.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"

namespace tutti::http {
namespace {

/// `name=a,b&name=c` gives three.
Strings comma_separated(const Call& call, std::string_view name) {
  Strings items = split(join(call.query.get(name), ","), ",");
  std::erase(items, "");
  return items;
}

ListQuery::Range read_range(const std::string& text) {
  Strings parts = split(text, ",");
  if (parts.size() != 3) {
    throw invalid(fmt::format("'_range' must be FIELD,FROM,TO, not '{}'", text));
  }
  if (parts[0].starts_with('@')) parts[0].erase(0, 1);
  return {parts[0], parts[1], parts[2]};
}

/// Null comes first, as in the store.
bool is_before(const Value& left, const Value& right) {
  if (left.is_number() && right.is_number()) return left.as_number() < right.as_number();
  if (left.is_null() || right.is_null()) return !right.is_null();
  return python_str(left) < python_str(right);
}

bool is_among(const Value& value, const Strings& words) {
  if (!value.is_bool()) return contains(words, python_str(value));
  return std::ranges::any_of(
      words, [&](const std::string& word) { return ascii_lower(word) == to_json(value); });
}

}  // namespace

Selection::Selection(const Call& call) : strict_{call.caller.only_reads} {
  Strings names = comma_separated(call, "_include");
  if (!names.empty()) names_ = std::move(names);
}

bool Selection::wants(std::initializer_list<std::string_view> any_of) const {
  return !names_ || std::any_of(any_of.begin(), any_of.end(),
                                [&](std::string_view name) { return contains(*names_, name); });
}

Map Selection::apply(Map fields) const {
  if (!names_) return fields;
  Map selected;
  for (const std::string& name : *names_) {
    Value* value = fields.find(name);
    if (value == nullptr) {
      if (!strict_) continue;
      throw invalid(fmt::format("'_include' names no field '{}'; the fields are {}", name,
                                join(fields.keys(), ", ")),
                    "no_such_include_field_error");
    }
    if (!selected.contains(name)) selected.set(name, std::move(*value));
  }
  return selected;
}

ListQuery list_query(const Call& call, std::int64_t default_size) {
  const Fields options = call.options();
  ListQuery query{.search = options.text("_search").value_or(""),
                  .search_name = options.text("_search_name").value_or("")};
  for (const auto& [name, values] : call.query) {
    const bool selects = name == "_group_id" || name == "_dependencies_of";
    if (!name.starts_with('_') || (selects && options[name].truthy()))
      query.filters.set(name, values);
  }
  query.filter_ids = comma_separated(call, "_filter_id");
  if (call.request.method == "POST") {
    const Fields body = call.body();
    query.rules = read_filter_rules(body.list("filter_rules"));
    add_constraints(Fields{body.map("constraints")}, query);
  }
  for (const std::string& range : call.query.get("_range"))
    query.ranges.push_back(read_range(range));
  for (const std::string& field : comma_separated(call, "_sort")) {
    const bool descending = field.starts_with('-');
    query.sort.push_back({field.substr(descending ? 1 : 0), descending});
  }
  if (!options.flag("_get_all_results")) {
    query.offset = options.integer("_offset", 0).value_or(0);
    query.size = options.integer("_size", 0).value_or(default_size);
  }
  return query;
}

Response list_response(List items, std::int64_t total, const ListQuery& query,
                       std::optional<std::int64_t> filtered) {
  const Map pagination{
      {"total", total}, {"size", query.size.value_or(total)}, {"offset", query.offset}};
  Map body;
  body.set("items", std::move(items));
  body.set("metadata", Map{{"pagination", pagination}, {"filtered", filtered}});
  return json_response(std::move(body));
}

Page<std::size_t> page_of(
    const ListQuery& query, std::size_t size, const Strings& fields,
    const std::function<Value(std::size_t position, const std::string& field)>& value_of) {
  if (!query.ranges.empty() || !query.rules.empty() || !query.filter_ids.empty() ||
      !query.search_name.empty()) {
    throw invalid("this list takes no '_range', '_filter_id', '_search_name' or 'filter_rules'");
  }
  const auto require_field = [&](const std::string& name) {
    if (contains(fields, name)) return;
    throw invalid(
        fmt::format("cannot filter or sort by '{}'; the fields are {}", name, join(fields, ", ")));
  };

  std::vector<std::size_t> found(size);
  std::iota(found.begin(), found.end(), 0);
  for (const auto& filter : query.filters) {
    require_field(filter.first);
    std::erase_if(found, [&](std::size_t position) {
      return !is_among(value_of(position, filter.first), filter.second);
    });
  }
  if (!query.search.empty()) {
    const std::string part = ascii_lower(query.search);
    std::erase_if(found, [&](std::size_t position) {
      return !contains(ascii_lower(python_str(value_of(position, fields.front()))), part);
    });
  }
  for (std::size_t left = query.sort.size(); left > 0; --left) {
    const ListQuery::Order& order = query.sort[left - 1];
    require_field(order.field);
    List values(size);
    for (const std::size_t position : found) values[position] = value_of(position, order.field);
    std::stable_sort(found.begin(), found.end(), [&](std::size_t one, std::size_t other) {
      if (order.descending) std::swap(one, other);
      return is_before(values[one], values[other]);
    });
  }

  const std::int64_t total = std::ssize(found);
  const std::int64_t first = std::min(query.offset, total);
  const std::int64_t end = std::min(first + query.size.value_or(total), total);
  return {{found.begin() + first, found.begin() + end}, total};
}

Response list_response(const Call& call, const ListQuery& query, const std::vector<Map>& items,
                       const Strings& fields) {
  const Page<std::size_t> page = page_of(
      query, items.size(), fields,
      [&](std::size_t position, const std::string& field) { return items[position].get(field); });
  const Selection selection{call};
  List shown;
  for (const std::size_t position : page.items)
    shown.emplace_back(selection.apply(items[position]));
  return list_response(std::move(shown), page.total, query);
}

Response list_response(const Call& call, const std::vector<Map>& items) {
  const ListQuery query = list_query(call);
  if (items.empty()) return list_response(List{}, 0, query);
  return list_response(call, query, items, items.front().keys());
}

}  // namespace tutti::http
