#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "api/http/call.hpp"
#include "api/http/errors.hpp"
#include "storage/common.hpp"

// The conventions that every list and every single GET follows. A resource supplies a function that
// renders a record as a Map with all of its fields.

namespace tutti::http {

inline constexpr std::int64_t default_page_size = 1000;

/// The fields that `_include` asks for.
class Selection {
 public:
  explicit Selection(const Call& call);
  [[nodiscard]] static Selection nothing() { return Selection{Strings{}}; }

  [[nodiscard]] bool is_everything() const { return !names_; }
  /// For a renderer to ask before it fills a costly field; one that is not wanted may be null.
  [[nodiscard]] bool wants(std::initializer_list<std::string_view> any_of) const;
  /// The same for a field so costly that it is filled only when asked for by name.
  [[nodiscard]] bool names(std::initializer_list<std::string_view> any_of) const {
    return !is_everything() && wants(any_of);
  }

  /// For a GET, throws Error for a name that is not among `fields`.
  [[nodiscard]] Map apply(Map fields) const;

 private:
  explicit Selection(Strings names) : names_{std::move(names)} {}

  std::optional<Strings> names_;
  bool strict_ = true;  ///< Not once a change is stored: an error would hide that from the client.
};

/// Reads filters, `_range`, `_search`, `_sort` and paging; for a POST, also the body's
/// `filter_rules` and `constraints`.
[[nodiscard]] ListQuery list_query(const Call& call, std::int64_t default_size = default_page_size);

[[nodiscard]] Response list_response(List items, std::int64_t total, const ListQuery& query,
                                     std::optional<std::int64_t> filtered = {});

/// For a list that is not in the store: the positions of the items that the query asks for.
/// `value_of` gives an item's value for one of `fields`, the first of which `_search` looks in.
[[nodiscard]] Page<std::size_t> page_of(
    const ListQuery& query, std::size_t size, const Strings& fields,
    const std::function<Value(std::size_t position, const std::string& field)>& value_of);

/// The same for items that are at hand.
[[nodiscard]] Response list_response(const Call& call, const ListQuery& query,
                                     const std::vector<Map>& items, const Strings& fields);
/// With the call's query, and the fields of the first item.
[[nodiscard]] Response list_response(const Call& call, const std::vector<Map>& items);

/// `render` takes a record and a Selection. It must accept a default record with nothing selected.
template <typename Record, typename Render>
[[nodiscard]] Response list_response(const Call& call, const ListQuery& query,
                                     const Page<Record>& page, const Render& render) {
  const Selection selection{call};
  if (page.items.empty() && !selection.is_everything()) {
    static_cast<void>(selection.apply(render(Record{}, Selection::nothing())));
  }
  List items;
  for (const Record& record : page.items) {
    try {
      items.emplace_back(selection.apply(render(record, selection)));
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::not_found) throw;  // else it has just been deleted
    }
  }
  return list_response(std::move(items), page.total, query, page.filtered);
}

template <typename Record, typename Render>
[[nodiscard]] Response item_response(const Call& call, const Record& record, const Render& render,
                                     int status = 200) {
  const Selection selection{call};
  return json_response(selection.apply(render(record, selection)), status);
}

}  // namespace tutti::http
