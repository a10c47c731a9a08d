#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/reading/item.hpp"

// The versions of TOSCA, and the shapes that recur all over its grammar.

namespace tutti::tosca {

using reading::Item;
using reading::Unit;

// As Unit::version holds them.
inline constexpr int v1_0 = 10;
inline constexpr int v1_2 = 12;
inline constexpr int v1_3 = 13;
inline constexpr int v2_0 = 20;

class Tosca : public reading::Language {
 public:
  [[nodiscard]] yaml::Version yaml_version() const override { return yaml::Version::v1_2; }
  [[nodiscard]] bool refuses_duplicate_keys(const yaml::Node& root) const override;
  [[nodiscard]] std::string version_name(int minor_version) const override;
  [[nodiscard]] std::optional<std::string> hint_for_unknown(reading::Report& report,
                                                            std::string_view name,
                                                            const Strings& known) const override;
};

/// Whether a main file is meant as TOSCA, even if its version is wrong or missing.
[[nodiscard]] bool is_tosca(const yaml::Node& root);

[[nodiscard]] std::optional<int> version_named(std::string_view name);
[[nodiscard]] std::string dialect_of(int version);

[[nodiscard]] inline int version_of(const Item& item) {
  return item.unit().version;
}
[[nodiscard]] inline bool is_2(const Item& item) {
  return version_of(item) >= v2_0;
}

/// A departure that is tolerated, under `rule`, in 1.x and is an error in 2.0.
void bend(const Item& item, std::string_view rule, std::string message, std::string hint = {});

using Keys = std::initializer_list<std::string_view>;

/// As Item::expect_keys, by the generation of the item's file. `description` and `metadata` may
/// stand anywhere, and are checked here.
bool check_keys(const Item& map, Keys both, Keys only_1 = {}, Keys only_2 = {});

[[nodiscard]] bool is_among(std::string_view key, Keys keys);
[[nodiscard]] bool has_only_keys(const Item& map, Keys keys);

/// 2.0 does not let a section be written and left empty.
void refuse_empty(const Item& section);

/// The named definitions of a section.
[[nodiscard]] std::vector<Item> section(const Item& map);

/// Of a list of maps that have one key each: the value under each key.
[[nodiscard]] std::vector<Item> named_items(const Item& list);

/// The items of a list, or else the one value.
[[nodiscard]] std::vector<Item> one_or_more(const Item& item);

/// A scalar as it was written, whatever YAML takes it for.
[[nodiscard]] std::optional<std::string> scalar_text(const Item& item);

/// Also takes YAML 1.1's words, such as `yes`, from a 1.x file.
[[nodiscard]] std::optional<bool> read_flag(const Item& item);

[[nodiscard]] std::string description_of(const Item& map);

/// "c" of "a.b.c".
[[nodiscard]] std::string_view last_part(std::string_view name);

struct Range {
  static constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

  std::int64_t least = 0;
  std::int64_t most = unbounded;
};

[[nodiscard]] std::optional<Range> read_range(const Item& item);

}  // namespace tutti::tosca
