#include "engine/cloudify/schema.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/types.hpp"
#include "engine/functions/check.hpp"
#include "engine/yaml/scalars.hpp"

namespace tutti::cloudify {
namespace {

/// A blueprint may have been written for another release of a plugin than the bundled one.
std::string other_release_hint(const Schema& schema) {
  const bool from_plugin =
      std::any_of(schema.properties.begin(), schema.properties.end(), [](const auto& entry) {
        const Unit& unit = entry.second->where.unit();
        return unit.bundled() && !unit.base_types;
      });
  return from_plugin ? "Tutti bundles one release of this plugin; an import map can name another"
                     : "";
}

class Conformer {
 public:
  /// `written` is where paths start from; `name`, if any, is what it is called.
  Conformer(const Item& written, std::string_view noun, std::string_view name, Gaps gaps)
      : written_{written}, noun_{noun}, name_{name}, gaps_{gaps} {}

  Value conform(const Value& value, const Property& property, const Value* inherited) {
    const bool checked = !property.faulty && !is_call(value);
    if (checked && property.fields != nullptr && value.is_map())
      return fill(value.as_map(), *property.fields, inherited);
    if (checked) check_type(value, property);
    written_.grow_plan(yaml::weight_of(value));
    return value;
  }

  Map fill(const Map& given, const Schema& schema, const Value* inherited) {
    written_.grow_plan(1 + schema.properties.size());
    const Strings misspelt = report_undeclared(given, schema);
    const Property* flag = schema.properties.get(external_flag);
    const bool gaps_allowed =
        gaps_ == Gaps::allowed || contains(misspelt, external_flag) ||
        (flag != nullptr && may_be_external(given, flag->declared, inherited));
    Map filled;
    filled.reserve(schema.properties.size());
    for (const auto& [name, property] : schema.properties) {
      const Value* fallback = fallback_for(name, property->declared, inherited);
      const Value* value = given.contains(name) ? given.find(name) : fallback;
      if (!misspelt.empty() && contains(misspelt, name)) continue;
      path_.push_back(name);
      if (value != nullptr) {
        filled.set(name, conform(*value, *property, fallback));
      } else if (property->declared.required && !property->faulty && !gaps_allowed) {
        here().error(fmt::format("the required {} has no value", subject()), {},
                     declaration_of(*property));
      }
      path_.pop_back();
    }
    return filled;
  }

 private:
  /// Returns the names that the undeclared ones are slips of.
  Strings report_undeclared(const Map& given, const Schema& schema) {
    Strings misspelt;
    if (!schema.complete) return misspelt;
    for (const auto& [name, value] : given) {
      if (schema.properties.contains(name)) continue;
      const Strings known = schema.properties.keys();
      const std::string* meant = nearest_name(name, known);
      if (meant != nullptr) misspelt.push_back(*meant);
      path_.push_back(name);
      here().key().error("unknown " + subject(),
                         meant != nullptr ? did_you_mean(name, known) : other_release_hint(schema));
      path_.pop_back();
    }
    return misspelt;
  }

  void check_type(const Value& value, const Property& property) const {
    const std::string& type = property.declared.type;
    if (property.fields == nullptr && has_type(value, type, {})) return;
    if (type == "regex" && value.is_string()) {
      return here().error(fmt::format("{} is not a valid regular expression", subject()));
    }
    const bool quoted = value.is_string() && property.fields == nullptr &&
                        has_type(yaml::yaml_1_1_scalar(value.as_string()), type, {});
    here().error(fmt::format("{} must be of type {}, but is {}", subject(), type,
                             value.is_real() ? "a float" : describe(value.kind())),
                 quoted ? "remove the quotes" : "", declaration_of(property));
  }

  [[nodiscard]] Notes declaration_of(const Property& property) const {
    if (path_.empty()) return {};  // A default stands right beside its declaration.
    return {property.where.key().note("declared here")};
  }

  [[nodiscard]] Item here() const {
    Item item = written_;
    item.follow(List(path_.begin(), path_.end()));
    return item;
  }

  [[nodiscard]] std::string subject() const {
    Strings names(path_.begin(), path_.end());
    if (!name_.empty()) names.emplace(names.begin(), name_);
    return fmt::format("{} '{}'", names.size() > 1 ? "field" : noun_, join(names, "."));
  }

  Item written_;
  std::string_view noun_;
  std::string_view name_;
  Gaps gaps_;
  std::vector<std::string_view> path_;
};

}  // namespace

Value conform_default(const Property& property, const Value* inherited, Gaps gaps) {
  const Item written = property.where["default"];
  if (!written && property.fields == nullptr) return {};
  const std::string_view noun = gaps == Gaps::allowed ? "property" : "input";
  return Conformer{written, noun, property.where.name(), gaps}.conform(
      written ? written.value() : Map{}, property, inherited);
}

Map conform_properties(const Item& written, const Schema& schema, std::string_view noun) {
  const Gaps gaps = written.expect(Value::Kind::map) ? Gaps::refused : Gaps::allowed;
  return Conformer{written, noun, {}, gaps}.fill(written.map(), schema, nullptr);
}

}  // namespace tutti::cloudify
