#include "engine/deploy/schema.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/deploy/clauses.hpp"
#include "engine/deploy/findings.hpp"
#include "engine/functions/choices.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/scalars.hpp"

namespace tutti {
namespace {

bool is_base64(std::string_view text) {
  std::string digits{text};
  std::erase_if(digits, [](char letter) { return letter == ' ' || letter == '\n'; });
  const std::size_t end = std::min(
      digits.size(),
      digits.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"));
  const std::string padding = digits.substr(end);
  return digits.size() % 4 == 0 && (padding.empty() || padding == "=" || padding == "==");
}

bool is_range(const Value& value) {
  if (!value.is_list() || value.as_list().size() != 2) return false;
  const Value& least = value.as_list().front();
  const Value& most = value.as_list().back();
  return least.is_integer() && (most == Value{"UNBOUNDED"} ||
                                (most.is_integer() && least.as_integer() <= most.as_integer()));
}

struct BuiltIn {
  bool (*fits)(const Value& value, bool strict);
  std::string_view example;  ///< For those whose text has a form.
};

const OrderedMap<BuiltIn>& built_in_types() {
  constexpr auto is_null = [](const Value& value, bool) { return value.is_null(); };
  static const OrderedMap<BuiltIn> types{
      {"string", {[](const Value& value, bool) { return value.is_string(); }}},
      {"integer", {[](const Value& value, bool) { return value.is_integer(); }}},
      {"float", {[](const Value& value, bool) { return value.is_number(); }}},
      {"boolean", {[](const Value& value, bool) { return value.is_bool(); }}},
      {"list", {[](const Value& value, bool) { return value.is_list(); }}},
      {"map", {[](const Value& value, bool) { return value.is_map(); }}},
      {"null", {is_null}},
      {"nil", {is_null}},
      {"range", {[](const Value& value, bool) { return is_range(value); }, "[1, 4]"}},
      {"bytes",
       {[](const Value& value, bool) { return value.is_string() && is_base64(value.as_string()); },
        "aGVsbG8= (Base64)"}},
      {"version",
       {[](const Value& value, bool strict) {
          return value.is_string() && read_version(value.as_string(), strict).has_value();
        },
        "\"1.2\" or 1.2.3.beta-4"}},
      {"timestamp",
       {[](const Value& value, bool strict) {
          return value.is_string() && read_timestamp(value.as_string(), strict).has_value();
        },
        "2024-05-17T09:30:00Z"}},
  };
  return types;
}

class Checker {
 public:
  Checker(const Plan& plan, Findings& findings) : plan_{plan}, findings_{findings} {}

  void visit(Value& value, const ValueSchema& schema) {
    if (is_call(value)) return;
    // A default that holds its own type again would be filled in for ever.
    if (findings_.depth() > max_depth)
      return findings_.add(fmt::format("nests more than {} deep", max_depth));
    const std::size_t earlier = findings_.count();
    const ValueType* declared = plan_.value_types.find(schema.type);
    const ValueType* scalar = find_value_type(schema.type, plan_);
    if (scalar != nullptr && scalar->base.type == "scalar") {
      visit_scalar(value, *scalar, schema.type);
    } else if (declared != nullptr && declared->base.type.empty()) {
      visit_fields(value, declared->fields, schema.type);
    } else if (fits(value, declared != nullptr ? declared->base.type : schema.type, schema.type)) {
      if (declared != nullptr) visit_entries(value, declared->base);
      if (findings_.count() == earlier) visit_entries(value, schema);
    }
    if (findings_.count() > earlier || contains_call(value)) return;
    if (declared != nullptr) validate(value, declared->base.validations, schema.type);
    validate(value, schema.validations, schema.type);
  }

 private:
  static constexpr std::size_t max_depth = 100;

  void visit_at(Value key, Value& value, const ValueSchema& schema) {
    findings_.enter(std::move(key));
    visit(value, schema);
    findings_.leave();
  }

  bool fits(Value& value, const std::string& base, const std::string& type) {
    const BuiltIn* built_in = built_in_types().find(base);
    if (built_in == nullptr || (base == "range" && contains_call(value))) return true;
    const bool strict = has_strict_values(plan_);
    const bool wants_text = base == "string" || base == "version";
    const bool is_plain = value.is_number() || value.is_bool();
    if (!strict && wants_text && is_plain) value = key_text(value);
    if (!strict && base == "boolean" && value.is_string()) {
      value = value_from_text(value.as_string(), base);  // YAML 1.1's yes and no.
    }
    if (built_in->fits(value, strict)) return true;
    if (built_in->example.empty()) {
      findings_.add_mismatch(value, type, wants_text && is_plain ? "put it in quotes" : "");
    } else {
      findings_.add(fmt::format("is not a valid {}", type),
                    fmt::format("write it as in {}", built_in->example));
    }
    return false;
  }

  void visit_scalar(const Value& value, const ValueType& type, const std::string& name) {
    if (type.units.empty()) return;  // The type's own fault.
    auto scalar = read_scalar(value, type, plan_);
    if (!scalar) {
      constexpr std::size_t most_listed = 16;
      Strings units = type.units.keys();
      if (units.size() > most_listed) units.erase(units.begin() + most_listed, units.end());
      return findings_.add(fmt::format("must be a number and a unit of {}", name),
                           fmt::format("its units are {}{}", join(units, ", "),
                                       units.size() < type.units.size() ? "..." : ""));
    }
    for (const ValueSchema& number : type.base.entry) visit(scalar->number, number);
  }

  void visit_entries(Value& value, const ValueSchema& schema) {
    if (value.is_list() && !schema.entry.empty()) {
      std::size_t position = 0;
      for (Value& item : value.as_list()) visit_at(position++, item, schema.entry.front());
    }
    if (!value.is_map()) return;
    for (auto& [name, item] : value.as_map()) {
      if (!schema.key.empty()) {
        Value key = value_from_tosca_text(name, schema.key.front(), plan_);
        visit_at(name, key, schema.key.front());
      }
      if (!schema.entry.empty()) visit_at(name, item, schema.entry.front());
    }
  }

  void visit_fields(Value& value, const Parameters& fields, const std::string& type) {
    if (fields.empty()) return;  // Such a type says nothing of its values.
    if (!value.is_map()) return findings_.add_mismatch(value, type);
    Map& map = value.as_map();
    const Strings misspelt = findings_.add_undeclared(map, fields, type);
    for (const auto& [name, field] : fields) {
      // Each level of a type that contains itself could double the value.
      if (!map.contains(name) && field.default_value && defaults_left_-- > 0) {
        map.set(name, *field.default_value);
      }
      Value* given = map.find(name);
      if (given == nullptr) {
        if (field.required && !field.default_value && !contains(misspelt, name)) {
          findings_.add_missing(name);
        }
      } else if (field.schema && (field.required || !given->is_null())) {
        visit_at(name, *given, *field.schema);
      }
    }
  }

  /// The evaluator would copy all the choices again for each entry of a list.
  bool is_plainly_listed(const Value& value, const Value& clause) {
    const List* listed = choices_in(clause);
    return listed != nullptr && choices_.try_emplace(listed, *listed).first->second.contains(value);
  }

  void validate(const Value& value, const List& clauses, const std::string& type) {
    for (const Value& clause : clauses) {
      if (is_plainly_listed(value, clause)) continue;
      if (const auto breach = find_breach(clause, value, type, plan_))
        return findings_.add(*breach);
    }
  }

  const Plan& plan_;
  Findings& findings_;
  std::map<const List*, Choices> choices_;
  int defaults_left_ = 100'000;
};

}  // namespace

bool is_built_in_tosca_type(std::string_view type) {
  static const Plan without_types;
  return type == "scalar" || built_in_types().contains(type) ||
         find_value_type(type, without_types) != nullptr;
}

Problems check_schema(Value& value, const ValueSchema& schema, const Plan& plan,
                      std::string_view subject) {
  Findings findings{subject};
  Checker{plan, findings}.visit(value, schema);
  return findings.take();
}

Value value_from_tosca_text(const std::string& text, const ValueSchema& schema, const Plan& plan) {
  const ValueType* type = find_value_type(schema.type, plan);
  const std::string& base = type != nullptr ? type->base.type : schema.type;
  if (contains({"integer", "float", "boolean", "list"}, base)) return value_from_text(text, base);
  if (base == "range") return value_from_text(text, "list");
  const bool has_fields = type != nullptr && !type->fields.empty();
  return base == "map" || has_fields ? value_from_text(text, "map") : text;
}

}  // namespace tutti
