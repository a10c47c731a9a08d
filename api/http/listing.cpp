#include "api/http/listing.hpp"

#include <algorithm>

#include <fmt/format.h>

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

}  // namespace

Selection::Selection(const Call& call) : strict_{call.request.method == "GET"} {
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
  // To ignore one of these would answer with more than was asked for, and a script may act on it.
  for (const char* name : {"_filter_id", "_group_id", "_dependencies_of", "_search_name"}) {
    if (options[name].truthy()) throw invalid(fmt::format("'{}' is not supported", name));
  }
  ListQuery query{.search = options.text("_search").value_or("")};
  for (const auto& [name, values] : call.query) {
    if (!name.starts_with('_')) query.filters.set(name, values);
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

Response list_response(List items, std::int64_t total, const ListQuery& query) {
  const Map pagination{
      {"total", total}, {"size", query.size.value_or(total)}, {"offset", query.offset}};
  Map body;
  body.set("items", std::move(items));
  body.set("metadata", Map{{"pagination", pagination}, {"filtered", nullptr}});
  return json_response(std::move(body));
}

Response list_response(const Call& call, const std::vector<Map>& items) {
  const ListQuery query = list_query(call);
  const Selection selection{call};
  List page;
  std::int64_t total = 0;
  for (const Map& item : items) {
    const bool matches =
        std::all_of(query.filters.begin(), query.filters.end(), [&](const auto& filter) {
          return contains(filter.second, python_str(item.get(filter.first)));
        });
    if (!matches) continue;
    const std::int64_t place = total++ - query.offset;
    if (place >= 0 && place < query.size.value_or(total)) page.emplace_back(selection.apply(item));
  }
  return list_response(std::move(page), total, query);
}

}  // namespace tutti::http
