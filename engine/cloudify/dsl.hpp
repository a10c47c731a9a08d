#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/reading/dependencies.hpp"
#include "engine/reading/item.hpp"

namespace tutti::cloudify {

using reading::Dependencies;
using reading::ImportError;
using reading::is_url;
using reading::Item;
using reading::Location;
using reading::Notes;
using reading::Report;
using reading::similar_file;
using reading::Unit;
using reading::version_key;

inline constexpr std::string_view version_prefix = "cloudify_dsl_1_";
inline constexpr std::string_view namespace_separator = "--";

/// Cloudify's own names are the same in every namespace, and a later file may define one again.
[[nodiscard]] bool is_cloudify_name(std::string_view name);

class Dsl : public reading::Language {
 public:
  [[nodiscard]] yaml::Version yaml_version() const override { return yaml::Version::v1_1; }
  [[nodiscard]] std::string version_name(int minor_version) const override;
  [[nodiscard]] std::optional<std::string> hint_for_unknown(Report& report, std::string_view name,
                                                            const Strings& known) const override;
  [[nodiscard]] std::string qualify(const Unit& unit, std::string_view name) const override;
  void qualify_calls(const Unit& unit, Value& value) const override;
};

}  // namespace tutti::cloudify
