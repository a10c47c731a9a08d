#include "cli/local/values.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/yaml/read_value.hpp"

namespace tutti::cli {
namespace {

constexpr std::size_t max_file_size = std::size_t{64} << 20;

bool exists(const std::string& argument) {
  std::error_code ignored;  // Inline text may be too long for a file's name.
  return std::filesystem::exists(argument, ignored);
}

bool is_inline_document(std::string_view text) {
  return trim(text).starts_with('{') || contains(text, ": ") || contains(text, "\n");
}

}  // namespace

GivenValues::GivenValues(const Strings& arguments) {
  for (const std::string& argument : arguments) {
    // Only what comes before the first `=` tells `url: /?a=b` from `title=Note: b`.
    const std::string key = argument.substr(0, argument.find('='));
    if (exists(argument)) {
      add_document(read_file(argument, max_file_size), argument);
    } else if (is_inline_document(key)) {
      add_document(argument, "<argument>");
    } else if (!key.empty() && key != argument) {
      values_.set(key, {.value = argument.substr(key.size() + 1), .is_text = true});
    } else {
      throw invalid(fmt::format(
          "there is no file '{}', and that is neither key=value nor inline JSON or YAML",
          argument));
    }
  }
}

void GivenValues::add_document(std::string_view text, const std::string& name) {
  const Value document = read_yaml_value(text, name);
  if (document.is_null()) return;
  if (!document.is_map()) {
    throw invalid(fmt::format("{} must hold a map of names to values, not {}", name,
                              describe(document.kind())));
  }
  for (const auto& [key, value] : document.as_map()) values_.set(key, {.value = value});
}

Map GivenValues::typed(const TypeOf& type_of) const {
  Map values;
  for (const auto& [key, given] : values_) {
    values.set(
        key, given.is_text ? value_from_text(given.value.as_string(), type_of(key)) : given.value);
  }
  return values;
}

}  // namespace tutti::cli
