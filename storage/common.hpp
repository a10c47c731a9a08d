#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/ordered_map.hpp"
#include "core/time.hpp"
#include "core/value.hpp"
#include "storage/filter_rule.hpp"

namespace tutti {

/// A row's own number. Unlike an id, it is unique across tenants and is never used again.
using Key = std::int64_t;

struct Ownership {
  std::string tenant;
  std::string created_by;
  std::string visibility = "tenant";
  Time created_at;
};

struct Label {
  std::string key;
  std::string value;
  Time created_at;
  std::string created_by;
};

/// Which rows of a list, and in what order. Fields have their REST names; one that cannot be
/// filtered or sorted by is an Error.
struct ListQuery {
  struct Order {
    std::string field;
    bool descending = false;
  };
  struct Range {
    std::string field;
    std::string from;  ///< Included; empty for no bound.
    std::string to;    ///< Left out; empty for no bound.
  };

  OrderedMap<Strings> filters;  ///< Each field must have one of its values.
  std::vector<Range> ranges;
  std::string search;  ///< Part of the id, in any case.
  std::vector<Order> sort;
  std::int64_t offset = 0;
  std::optional<std::int64_t> size;

  std::string search_name;  ///< Part of the display name. With `search`, either may match.
  FilterRules rules;
  Strings filter_ids;  ///< Stored filters, whose rules must hold too.
};

template <typename Record>
struct Page {
  std::vector<Record> items;
  std::int64_t total = 0;                ///< Of all pages.
  std::optional<std::int64_t> filtered;  ///< How many the query's rules hide, if it has any.
};

/// How many rows have these values in the fields that they are counted by.
struct Tally {
  List values;
  std::int64_t count = 0;
};

/// In the order of their values.
using Tallies = std::vector<Tally>;

}  // namespace tutti
