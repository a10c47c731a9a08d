#include "engine/functions/function.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/functions/bodies.hpp"
#include "engine/functions/call.hpp"
#include "engine/functions/tosca/functions.hpp"
#include "engine/model/tosca.hpp"

namespace tutti {
namespace {

std::vector<Function> make_table() {
  using enum Argument;
  using enum Timing;
  using namespace intrinsic;
  const Signature one_text{.text_alone = true};
  const Signature path{.listed = {key}, .required = 2, .last_repeats = true};
  const Signature name_or_path{
      .text_alone = true, .listed = {key}, .required = 2, .last_repeats = true};
  // clang-format off
  return {
      {"get_input", "NAME or [NAME, KEY...]",
       {.text_alone = true, .listed = {key}, .required = 1, .last_repeats = true}, deploy, get_input},
      {"get_property", "[NODE, PROPERTY, KEY...]", path, deploy, get_property, nullptr, true},
      {"get_attribute", "[NODE, ATTRIBUTE, KEY...]", path, run, get_attribute, nullptr, true},
      {"get_attributes_list", "[NODE, ATTRIBUTE, KEY...]", path, run, get_attributes_list, nullptr, true},
      {"get_attributes_dict", "[NODE, ATTRIBUTE or [ATTRIBUTE, KEY...]...]",
       {.listed = {key, keys}, .required = 1, .last_repeats = true},
       run, get_attributes_dict, check_get_attributes_dict, true},

      {"get_secret", "NAME or [NAME, KEY, KEY...]", name_or_path, run, get_secret},
      {"get_label", "KEY or [KEY, INDEX]",
       {.text_alone = true, .listed = {text, Argument::index}, .required = 2}, run, get_label},
      {"get_capability", "[DEPLOYMENT, CAPABILITY, KEY...]", path, run, get_capability},
      {"get_environment_capability", "CAPABILITY or [CAPABILITY, KEY, KEY...]",
       name_or_path, run, get_environment_capability},
      {"get_group_capability", "[GROUP, CAPABILITY or [CAPABILITY...], KEY...]",
       {.listed = {key, keys, key}, .required = 2, .last_repeats = true}, run, get_group_capability},
      {"get_sys", "[tenant or deployment, PROPERTY]", path, run, get_sys, check_get_sys},
      {"get_consumers", "ids, names or count", one_text, run, get_consumers, check_get_consumers},

      {"concat", "[VALUE...]", {.listed = {anything}, .last_repeats = true},
       earliest, concat, nullptr, false, "cloudify_dsl_1_1"},
      {"merge", "[MAP...]", {.listed = {map}, .last_repeats = true},
       earliest, merge, nullptr, false, "cloudify_dsl_1_3"},
      {"string_find", "[TEXT, PART]", {.listed = {text, text}, .required = 2}, earliest, string_find},
      {"string_replace", "[TEXT, OLD, NEW] or [TEXT, OLD, NEW, COUNT]",
       {.listed = {text, text, text, optional_integer}, .required = 3}, earliest, string_replace},
      {"string_split", "[TEXT, SEPARATOR] or [TEXT, SEPARATOR, INDEX]",
       {.listed = {text, text, optional_integer}, .required = 2}, earliest, string_split},
      {"string_lower", "TEXT", one_text, earliest, string_lower},
      {"string_upper", "TEXT", one_text, earliest, string_upper},
  };
  // clang-format on
}

bool is_digits(const Value& value) {
  return value.is_string() && !value.as_string().empty() &&
         value.as_string().find_first_not_of("0123456789") == std::string::npos;
}

/// What `value` should have been; empty if it fits.
std::string_view misfit(Argument expected, const Value& value, bool calls_pass) {
  if (calls_pass && is_call(value)) return {};
  const bool is_key = value.is_string() || value.is_integer() || value.is_bool();
  const auto item_fits = [&](const Value& item) {
    return misfit(Argument::key, item, calls_pass).empty();
  };
  switch (expected) {
    case Argument::anything:
      break;
    case Argument::text:
      return value.is_string() ? "" : "a string";
    case Argument::map:
      return value.is_map() ? "" : "a map";
    case Argument::list:
      return value.is_list() ? "" : "a list";
    case Argument::boolean:
      return value.is_bool() ? "" : "true or false";
    case Argument::nothing:
      return "left out";
    case Argument::key:
      return is_key ? "" : "a name or an index";
    case Argument::keys:
      return is_key || (value.is_list() && value.truthy() &&
                        std::all_of(value.as_list().begin(), value.as_list().end(), item_fits))
                 ? ""
                 : "a name or a list of names";
    case Argument::index:
      return value.is_integer() || is_digits(value) ? "" : "an integer";
    case Argument::optional_integer:
      return value.is_integer() || value.is_null() ? "" : "an integer";
  }
  return {};
}

std::optional<Problem> check_list(const Function& function, const List& items, bool calls_pass) {
  const Signature& signature = function.signature;
  if (items.size() < signature.required ||
      (items.size() > signature.listed.size() && !signature.last_repeats)) {
    return Problem{.message = fmt::format("expected {}, not a list of {}", function.usage,
                                          count_of(items.size(), "item"))};
  }
  for (std::size_t position = 0; position < items.size(); ++position) {
    const Argument expected = signature.listed[std::min(position, signature.listed.size() - 1)];
    const std::string_view wanted = misfit(expected, items[position], calls_pass);
    if (wanted.empty()) continue;
    return Problem{.path = {position},
                   .message = fmt::format("argument {} must be {}, not {}", position + 1, wanted,
                                          describe(items[position].kind())),
                   .hint = fmt::format("{} takes {}", function.shown_name(), function.usage)};
  }
  return function.further_check != nullptr ? function.further_check(items) : std::nullopt;
}

}  // namespace

const std::vector<Function>& all_functions() {
  static const std::vector<Function> table = make_table();
  return table;
}

const Function* find_function(std::string_view name) {
  const bool is_tosca = name.starts_with(tosca_function_prefix);
  for (const Function& function : is_tosca ? tosca_functions() : all_functions()) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

std::optional<Problem> check_arguments(const Function& function, const Value& arguments,
                                       bool calls_pass) {
  if (arguments.is_list() && !function.signature.listed.empty()) {
    return check_list(function, arguments.as_list(), calls_pass);
  }
  if (!function.signature.text_alone || !misfit(Argument::text, arguments, calls_pass).empty()) {
    return Problem{
        .message = fmt::format("expected {}, not {}", function.usage, describe(arguments.kind()))};
  }
  return function.further_check != nullptr ? function.further_check(List{arguments}) : std::nullopt;
}

}  // namespace tutti
