#include "cli/local/values.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/deploy/bind.hpp"
#include "engine/yaml/document.hpp"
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

bool takes_plain_values(const std::string& type) {
  return type.empty() || contains({"integer", "float", "boolean", "list", "map"}, type);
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
      const Given given{.value = argument.substr(key.size() + 1), .is_text = true};
      values_.set(key, given);
      tosca_values_.set(key, given);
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
  add_for_tosca(text, name, document.as_map());
  has_documents_ = true;
}

void GivenValues::add_for_tosca(std::string_view text, const std::string& name,
                                const Map& as_read) {
  try {
    const yaml::Document document{name, text, yaml::Version::v1_2};
    for (const yaml::Node::Entry& entry : document.root().entries) {
      Given& given = tosca_values_.set(std::string{entry.name}, {.value = entry.value->to_value()});
      if (given.value.is_number() || given.value.is_bool()) given.spelling = entry.value->written();
    }
  } catch (const Error&) {
    // Some JSON is no YAML.
    for (const auto& [key, value] : as_read) tosca_values_.set(key, {.value = value});
  }
}

Map GivenValues::typed(const TypeOf& type_of, const std::function<bool()>& is_tosca) const {
  const bool for_tosca = has_documents_ && is_tosca && is_tosca();
  Map values;
  for (const auto& [key, given] : for_tosca ? tosca_values_ : values_) {
    if (given.is_text) {
      values.set(key, value_from_text(given.value.as_string(), type_of(key)));
    } else if (!given.spelling.empty() && !takes_plain_values(type_of(key))) {
      values.set(key, given.spelling);
    } else {
      values.set(key, given.value);
    }
  }
  return values;
}

}  // namespace tutti::cli
