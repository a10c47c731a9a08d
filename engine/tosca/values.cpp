#include "engine/tosca/values.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/schema.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/function.hpp"
#include "engine/functions/tosca/functions.hpp"
#include "engine/model/tosca.hpp"

namespace tutti::tosca {
namespace {

/// Not TOSCA's, but the way to Tutti's secrets.
constexpr std::string_view get_secret = "get_secret";

bool is_function_of_1(std::string_view name) {
  return is_among(name,
                  {"get_input", "get_property", "get_attribute", "get_operation_output",
                   "get_nodes_of_type", "get_artifact", "concat", "join", "token", get_secret});
}

bool begins_call(std::string_view text) {
  return text.size() > 1 && text[0] == '$' && text[1] != '$';
}

std::string unescaped(std::string_view text, const Item& place) {
  return std::string{text.substr(is_2(place) && text.starts_with("$$") ? 1 : 0)};
}

const Function* built_in(std::string_view name) {
  if (is_among(name, {"custom", "literal", "pattern"})) return nullptr;
  return find_function(name == get_secret ? std::string{name}
                                          : fmt::format("{}{}", tosca_function_prefix, name));
}

/// Whether one of a declared function's signatures takes that many arguments.
bool takes(const Type& function, std::size_t count) {
  const std::vector<Item> signatures = function.written["signatures"].items();
  return signatures.empty() ||
         std::any_of(signatures.begin(), signatures.end(), [&](const Item& signature) {
           const std::size_t least = signature["arguments"].items().size();
           return count >= least &&
                  (signature["variadic"].flag() == true ||
                   count <= least + signature["optional_arguments"].items().size());
         });
}

Value read_custom_call(const WrittenCall& call, List arguments, const Context& context) {
  const Type* function = context.catalog.lookup(Kind::function, call.name, call.call);
  if (function == nullptr) {
    Strings known = context.catalog.names(Kind::function, call.call);
    for (const Function& other : tosca_functions()) {
      known.emplace_back(other.name.substr(tosca_function_prefix.size()));
    }
    const std::string hint = did_you_mean(call.name, known);
    call.call.tolerate(
        fmt::format("function {}", call.name),
        fmt::format("the function '${}' is neither built in nor declared", call.name),
        hint.empty() && call.call.is_string() ? "write '$$' for text that begins with '$'" : hint);
  } else if (!takes(*function, arguments.size())) {
    call.call.error(fmt::format("no signature of '${}' takes {}", call.name,
                                count_of(arguments.size(), "argument")),
                    {}, {function->written.note("it is declared here")});
  }
  arguments.insert(arguments.begin(), call.name);
  return tosca_call("custom", std::move(arguments));
}

Value read_call(const WrittenCall& call, const Context& context) {
  List arguments;
  for (const Item& argument : one_or_more(call.arguments))
    arguments.push_back(read_value(argument, context));
  const Function* function = built_in(call.name);
  if (function == nullptr) return read_custom_call(call, std::move(arguments), context);
  if (call.name == get_secret) {
    const Value whole = arguments.size() == 1 ? arguments.front() : Value{arguments};
    if (const auto problem = check_arguments(*function, whole, true)) call.call.tell(*problem);
    return Map{{std::string{get_secret}, whole}};
  }
  if (auto problem = check_arguments(*function, arguments, true)) {
    problem->message = fmt::format("{}: {}", call.name, problem->message);
    (call.arguments.is_list() ? call.arguments : call.call).tell_all({*problem});
  } else if (call.name == "get_nodes_of_type" && call.arguments) {
    if (const Type* type = context.catalog.find(Kind::node, one_or_more(call.arguments).front()))
      arguments = {type->name};
  }
  return tosca_call(call.name, std::move(arguments));
}

/// Where YAML's reading of a scalar and its declared type part ways.
Value read_scalar(const Item& written, std::string_view type) {
  const Value& value = written.node()->scalar;
  if (type == "boolean" && value.is_string() && !is_2(written) &&
      yaml::plain_scalar(value.as_string(), yaml::Version::v1_1).is_bool())
    return read_flag(written);
  if (value.is_string()) return unescaped(value.as_string(), written);
  if (type == "boolean" && value.is_bool() && is_2(written) &&
      !is_among(written.node()->written(), {"true", "false"}))
    written.error("a Boolean is written in lower case", fmt::format("write {}", value.as_bool()));
  if (value.is_null() || (type != "string" && type != "version")) return value;
  if (type == "string" || is_2(written)) written.expect(Value::Kind::string);
  return written.node()->written();
}

Value convert(const Item& written, const ValueSchema* schema, const Context& context) {
  if (!written) return {};
  if (const auto call = as_written_call(written)) return read_call(*call, context);
  static const ValueSchema anything;
  const Shape shape{schema != nullptr ? *schema : anything, context.plan};
  if (written.is_list()) {
    List list;
    for (const Item& item : written.items()) list.push_back(convert(item, shape.entry, context));
    return list;
  }
  if (!written.is_map()) return read_scalar(written, shape.base);
  Map map;
  for (const Item& entry : written.entries()) {
    if (is_2(entry) && begins_call(entry.name()))
      entry.key().error(fmt::format("the call '{}' must be the only key of its map", entry.name()),
                        "write '$$' for a key that begins with '$'");
    const std::string key = key_of(entry);
    map.set(key, convert(entry, shape.part(key), context));
  }
  Value value = std::move(map);
  return is_call(value) ? tosca_literal(value) : value;
}

}  // namespace

std::optional<WrittenCall> as_written_call(const Item& item) {
  if (item.is_string()) {
    const std::string_view text = item.node()->scalar.as_string();
    if (is_2(item) && begins_call(text)) return WrittenCall{text.substr(1), item, item.absent()};
  } else if (item.is_map() && item.node()->entries.size() == 1) {
    const Item entry = item.entries().front();
    if (is_2(item) ? begins_call(entry.name()) : is_function_of_1(entry.name()))
      return WrittenCall{entry.name().substr(is_2(item) ? 1 : 0), entry.key(), entry};
  }
  return std::nullopt;
}

bool is_built_in(const WrittenCall& call) {
  return built_in(call.name) != nullptr;
}

void for_each_written_call(const Item& item, const std::function<void(const WrittenCall&)>& visit) {
  if (const auto call = as_written_call(item)) visit(*call);
  if (!item.is_list() && !item.is_map()) return;
  for (const Item& part : item.is_list() ? item.items() : item.entries())
    for_each_written_call(part, visit);
}

std::string key_of(const Item& item) {
  return unescaped(item.name(), item);
}

Shape::Shape(const ValueSchema& schema, const Plan& plan) : base{schema.type} {
  if (const ValueType* type = plan.value_types.find(schema.type)) {
    base = type->base.type;
    if (!type->base.key.empty()) key = &type->base.key.front();
    if (!type->base.entry.empty()) entry = &type->base.entry.front();
    if (!type->fields.empty()) fields = &type->fields;
  }
  if (!schema.key.empty()) key = &schema.key.front();
  if (!schema.entry.empty()) entry = &schema.entry.front();
}

const ValueSchema* Shape::part(std::string_view name) const {
  if (fields == nullptr) return entry;
  const Parameter* field = fields->find(name);
  return field != nullptr && field->schema ? &*field->schema : nullptr;
}

Value read_value(const Item& written, const Context& context) {
  return convert(written, nullptr, context);
}

Value read_value(const Item& written, const ValueSchema& schema, std::string_view subject,
                 const Context& context) {
  if (!context.has_data_types) return read_value(written, context);
  Value value = convert(written, &schema, context);
  if (value.is_null() && !schema.type.empty() && Shape{schema, context.plan}.base != "nil") {
    written.error(fmt::format("{} needs a value", subject));
  } else {
    written.tell_all(check_schema(value, schema, context.plan, subject));
  }
  written.grow_plan(yaml::weight_of(value));
  return value;
}

Value read_count_value(const Item& written, const Context& context) {
  if (as_written_call(written)) return read_value(written, context);
  const std::int64_t count = written.integer().value_or(0);
  if (count < 0) written.error(fmt::format("{} cannot be negative", written.subject()));
  return count;
}

Value read_clause(const Item& written, const Context& context) {
  if (!written || written.kind() == Value::Kind::boolean || as_written_call(written))
    return read_value(written, context);
  written.error(fmt::format("{} must be a call that is true or false", written.subject()),
                "such as {$greater_than: [$value, 0]}; join several with $and");
  return {};
}

Value read_constraint(const Item& constraint, const ValueSchema& schema, const Value& subject,
                      const Context& context) {
  std::string_view name = constraint.name();
  const std::string_view type = Shape{schema, context.plan}.base;
  const bool textual = (type == "version" || type == "string") && !name.ends_with("length");
  const auto read = [&](const Item& item) {
    return textual && item && !item.is_list() && !item.is_map() ? Value{scalar_text(item)}
                                                                : read_value(item, context);
  };
  Value argument = constraint.is_list() ? Value{List{}} : read(constraint);
  if (constraint.is_list()) {
    for (const Item& item : constraint.items()) argument.as_list().push_back(read(item));
  }
  if (name == "valid_values" && type == "integer" &&
      (argument == List{1, 65535} || argument == List{0, 65535})) {
    constraint.tolerate(
        "range of ports",
        "'valid_values' lists only the lowest and the highest port, and is read as their range",
        "write 'in_range'");
    name = "in_range";
  }
  Value clause = tosca_constraint(name, argument, subject);
  if (clause.is_null()) {
    constraint.key().unknown("constraint", name,
                             Strings{"equal", "greater_than", "greater_or_equal", "less_than",
                                     "less_or_equal", "in_range", "valid_values", "length",
                                     "min_length", "max_length", "pattern", "schema"});
  } else if (name == "in_range" && (!argument.is_list() || argument.as_list().size() != 2)) {
    constraint.error("'in_range' must be a list of a lower and an upper bound");
    return {};
  } else if (name == "valid_values" ? !constraint.expect(Value::Kind::list)
                                    : name.ends_with("length") && !constraint.integer()) {
    return {};
  }
  return clause;
}

Value all_of(List clauses) {
  std::erase_if(clauses, [](const Value& clause) { return clause.is_null(); });
  if (clauses.size() > 1) return tosca_call("and", std::move(clauses));
  return clauses.empty() ? Value{} : clauses.front();
}

}  // namespace tutti::tosca
