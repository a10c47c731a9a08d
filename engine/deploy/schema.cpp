#include "engine/deploy/schema.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/deploy/clauses.hpp"
#include "engine/deploy/pattern.hpp"
#include "engine/functions/function.hpp"
#include "engine/functions/key_path.hpp"
#include "engine/functions/tosca/scalars.hpp"
#include "engine/model/tosca.hpp"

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
  Checker(const Plan& plan, std::string_view subject) : plan_{plan}, subject_{subject} {}

  Problems take_problems() { return std::move(problems_); }

  void visit(Value& value, const ValueSchema& schema) {
    if (is_call(value)) return;
    // A default that holds its own type again would be filled in for ever.
    if (path_.size() > max_depth) return report(fmt::format("nests more than {} deep", max_depth));
    const std::size_t earlier = problems_.size();
    const ValueType* declared = plan_.value_types.find(schema.type);
    const ValueType* scalar = find_value_type(schema.type, plan_);
    if (scalar != nullptr && scalar->base.type == "scalar") {
      visit_scalar(value, *scalar, schema.type);
    } else if (declared != nullptr && declared->base.type.empty()) {
      visit_fields(value, declared->fields, schema.type);
    } else if (fits(value, declared != nullptr ? declared->base.type : schema.type, schema.type)) {
      if (declared != nullptr) visit_entries(value, declared->base);
      if (problems_.size() == earlier) visit_entries(value, schema);
    }
    if (problems_.size() > earlier || contains_call(value)) return;
    if (declared != nullptr) validate(value, declared->base.validations, schema.type);
    validate(value, schema.validations, schema.type);
  }

 private:
  static constexpr std::size_t max_depth = 100;

  void report(const std::string& fault, std::string hint = {}) {
    std::string keys = path_text("", path_);
    if (!keys.empty()) keys = fmt::format(", at {},", keys.substr(keys.starts_with('.') ? 1 : 0));
    problems_.push_back({path_, fmt::format("{}{} {}", subject_, keys, fault), std::move(hint)});
  }

  void report_kind(const Value& value, const std::string& type, std::string hint = {}) {
    report(fmt::format("must be of type {}, but is {}", type, describe(value.kind())),
           std::move(hint));
  }

  void visit_at(Value key, Value& value, const ValueSchema& schema) {
    path_.push_back(std::move(key));
    visit(value, schema);
    path_.pop_back();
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
      report_kind(value, type, wants_text && is_plain ? "put it in quotes" : "");
    } else {
      report(fmt::format("is not a valid {}", type),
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
      return report(fmt::format("must be a number and a unit of {}", name),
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
    if (!value.is_map()) return report_kind(value, type);
    Map& map = value.as_map();
    const Strings names = fields.keys();
    Strings misspelt;  // They are reported as unknown, so not as missing too.
    for (const auto& entry : map) {
      if (fields.contains(entry.first)) continue;
      if (const std::string* meant = nearest_name(entry.first, names)) misspelt.push_back(*meant);
      report(fmt::format("has a field '{}', which type {} does not declare", entry.first, type),
             did_you_mean(entry.first, names));
      problems_.back().path.emplace_back(entry.first);
    }
    for (const auto& [name, field] : fields) {
      // Each level of a type that contains itself could double the value.
      if (!map.contains(name) && field.default_value && defaults_left_-- > 0) {
        map.set(name, *field.default_value);
      }
      Value* given = map.find(name);
      if (given == nullptr) {
        if (field.required && !field.default_value && !contains(misspelt, name)) {
          report(fmt::format("lacks the required field '{}'", name));
        }
      } else if (field.schema && (field.required || !given->is_null())) {
        visit_at(name, *given, *field.schema);
      }
    }
  }

  void validate(const Value& value, const List& clauses, const std::string& type) {
    for (const Value& clause : clauses) {
      if (const auto breach = find_breach(clause, value, type, plan_)) return report(*breach);
    }
  }

  const Plan& plan_;
  std::string_view subject_;
  List path_;
  Problems problems_;
  int defaults_left_ = 100'000;
};

/// The arguments that a call holds `$value` itself against.
List bounds_in(const Call& call) {
  const std::string_view name = call.function.shown_name();
  if (call.subject() != tosca_call("value") || call.arguments.as_list().size() != 2) return {};
  const Value& argument = call.arguments.as_list().back();
  if (name == "in_range" && argument.is_list()) return argument.as_list();
  const bool orders = name.starts_with("greater_") || name.starts_with("less_");
  return orders ? List{argument} : List{};
}

std::optional<std::string> fault_of(const Call& call, const ValueSchema& schema, const Plan& plan) {
  if (const auto problem = check_arguments(call.function, call.arguments, true)) {
    return fmt::format("{}: {}", call.function.shown_name(), problem->message);
  }
  if (!call.arguments.is_list() || call.arguments.as_list().empty()) return std::nullopt;
  const std::string_view name = call.function.shown_name();
  const Value& last = call.arguments.as_list().back();
  if (name == "in_range" && last.is_list() && last.as_list().size() != 2) {
    return "in_range takes a list of two bounds";
  }
  if ((name == "matches" || name == "pattern") && last.is_string()) {
    try {
      const Pattern compiled{last.as_string()};
    } catch (const Error& error) {
      return fmt::format("bad pattern: {}", error.what());
    }
  }
  const ValueType* type = find_value_type(schema.type, plan);
  const std::string& base = type != nullptr ? type->base.type : schema.type;
  for (const Value& bound : bounds_in(call)) {
    if (is_call(bound) || bound == Value{"UNBOUNDED"}) continue;
    bool fits = true;
    if (base == "integer" || base == "float" || base == "range") fits = bound.is_number();
    if (base == "version") fits = read_version(key_text(bound), false).has_value();
    if (base == "timestamp") fits = read_timestamp(key_text(bound), false).has_value();
    if (base == "scalar" && type != nullptr) fits = read_scalar(bound, *type, plan).has_value();
    if (!fits) {
      return fmt::format("{}: the bound {} is not of type {}", name, clause_text(bound),
                         schema.type);
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_built_in_tosca_type(std::string_view type) {
  static const Plan without_types;
  return type == "scalar" || built_in_types().contains(type) ||
         find_value_type(type, without_types) != nullptr;
}

Problems check_schema(Value& value, const ValueSchema& schema, const Plan& plan,
                      std::string_view subject) {
  Checker checker{plan, subject};
  checker.visit(value, schema);
  return checker.take_problems();
}

Problems check_validations(const ValueSchema& schema, const Plan& plan) {
  Problems problems;
  for (std::size_t position = 0; position < schema.validations.size(); ++position) {
    for_each_call(schema.validations[position], [&](const Call& call) {
      if (auto fault = fault_of(call, schema, plan)) {
        problems.push_back({{position}, std::move(*fault)});
      }
    });
  }
  return problems;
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
