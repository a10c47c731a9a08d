#include "cli/settings/settings.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "cli/environment.hpp"
#include "cli/settings/table.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/yaml/document.hpp"

namespace tutti::cli {
namespace {

/// "verbose" for "-v,--verbose".
std::string key_of(const Option& option) {
  return option.names.substr(option.names.find("--") + 2);
}

std::string variable_of(const Option& option) {
  std::string name = "TUTTI_";
  for (const unsigned char c : key_of(option))
    name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

bool is_list(const Option& option) {
  return std::holds_alternative<Strings*>(option.target);
}

bool is_set(const Option& option) {
  return std::visit([]<typename Target>(const Target* target) { return *target != Target{}; },
                    option.target);
}

void clear(const Option& option) {
  std::visit([]<typename Target>(Target* target) { *target = Target{}; }, option.target);
}

/// An option's complaint, without the flag that nobody typed.
std::string complaint(const std::exception& error) {
  const std::string message = error.what();
  return message.starts_with("--") ? message.substr(2) : message;
}

void assign(const Option& option, const Strings& texts) {
  bool* const* flag = std::get_if<bool*>(&option.target);
  if (flag == nullptr) return store(option, texts);
  const std::string text = ascii_lower(texts.back());
  **flag = contains(Strings{"true", "yes", "on", "1"}, text);
  if (**flag || contains(Strings{"false", "no", "off", "0"}, text)) return;
  throw invalid(fmt::format("{} takes true or false, not '{}'", key_of(option), texts.back()));
}

Strings texts_in(const std::string& variable, const Option& option) {
  if (!is_list(option)) return {variable};
  Strings texts;
  for (const std::string& part : split(variable, ",")) texts.emplace_back(trim(part));
  return texts;
}

class SettingsFile {
 public:
  /// Without a name, it is empty.
  explicit SettingsFile(const std::string& name)
      : folder_{name.empty() ? Path{} : std::filesystem::absolute(name).parent_path()},
        document_{name, name.empty() ? "" : read_file(name, yaml::max_file_size),
                  yaml::Version::v1_2},
        problems_{document_.warnings()} {
    for (Diagnostic& repeated_key : problems_) repeated_key.severity = Severity::error;
    const yaml::Node& root = document_.root();
    if (root.kind != Value::Kind::map && root.kind != Value::Kind::null) {
      report(root, "settings are written as 'key: value', one a line");
    }
  }

  /// Null if it is left out, or left empty.
  [[nodiscard]] const yaml::Node* find(const Option& option) const {
    const yaml::Node::Entry* entry = document_.root().find(key_of(option));
    return entry == nullptr || entry->value->kind == Value::Kind::null ? nullptr : entry->value;
  }

  [[nodiscard]] Strings texts(const yaml::Node& node, const Option& option) const {
    if (!is_list(option) || node.kind != Value::Kind::list) return {text(node, option)};
    Strings all;
    for (const yaml::Node* item : node.items) all.push_back(text(*item, option));
    return all;
  }

  void report(const yaml::Node& node, std::string message, std::string hint = {}) {
    problems_.push_back(
        {.where = node.span(), .message = std::move(message), .hint = std::move(hint)});
  }

  /// Throws Rejection for all that was reported, and for each key that is not among `known`.
  void finish(const Strings& known) {
    for (const yaml::Node::Entry& entry : document_.root().entries) {
      if (contains(known, entry.name)) continue;
      report(*entry.key, fmt::format("unknown setting '{}'", entry.name),
             did_you_mean(entry.name, known));
    }
    if (problems_.empty()) return;
    std::stable_sort(
        problems_.begin(), problems_.end(),
        [](const Diagnostic& a, const Diagnostic& b) { return a.where.line < b.where.line; });
    throw Rejection{problems_};
  }

 private:
  [[nodiscard]] std::string text(const yaml::Node& node, const Option& option) const {
    if (node.kind == Value::Kind::list || node.kind == Value::Kind::map) {
      throw invalid(fmt::format("{} takes {}, not {}", key_of(option),
                                is_list(option) ? "a list of plain values" : "one value",
                                describe(node.kind)));
    }
    const std::string written =
        node.scalar.is_string() ? node.scalar.as_string() : std::string{node.written()};
    const bool is_path = !written.empty() && (option.value == "FILE" || option.value == "DIR");
    return is_path ? (folder_ / written).string() : written;
  }

  Path folder_;  ///< Where relative paths start.
  yaml::Document document_;
  Diagnostics problems_;
};

std::vector<Option> settings_of(Arguments& arguments) {
  std::vector<Option> all;
  for (const OptionGroup& group : daemon_settings(arguments)) {
    all.insert(all.end(), group.options.begin(), group.options.end());
  }
  return all;
}

/// Between the same option of two sets of arguments.
void copy_value(const Option& from, const Option& to) {
  std::visit([&]<typename Target>(Target* target) { *target = *std::get<Target*>(from.target); },
             to.target);
}

}  // namespace

Arguments with_settings(const Arguments& flags, const SettingsCheck& check) {
  SettingsFile file{flags.config.empty() ? environment("TUTTI_CONFIG") : flags.config};
  Arguments typed = flags;
  Arguments result = flags;
  const std::vector<Option> typed_options = settings_of(typed);
  const std::vector<Option> options = settings_of(result);
  // One at a time, flags included, so that each is judged with those before it settled.
  for (const Option& option : options) clear(option);

  Strings keys;
  for (std::size_t index = 0; index < options.size(); ++index) {
    const Option& option = options[index];
    keys.push_back(key_of(option));
    if (const yaml::Node* node = file.find(option)) {
      try {
        assign(option, file.texts(*node, option));
        check(result);
      } catch (const std::runtime_error& error) {
        file.report(*node, complaint(error));
        clear(option);
      }
    }
    const std::string name = variable_of(option);
    if (const std::string variable = environment(name.c_str()); !variable.empty()) {
      try {
        assign(option, texts_in(variable, option));
        check(result);
      } catch (const std::runtime_error& error) {
        throw invalid(fmt::format("{}: {}", name, complaint(error)));
      }
    }
    if (is_set(typed_options[index])) {
      copy_value(typed_options[index], option);
      check(result);
    }
  }
  file.finish(keys);
  return result;
}

Arguments with_settings(const Arguments& flags) {
  return with_settings(flags, [](const Arguments& /*unchecked*/) {});
}

Arguments with_store_settings(const Arguments& flags) {
  Arguments result = flags;
  if (environment("TUTTI_CONFIG").empty()) return result;
  const Arguments daemon = with_settings(flags);
  result.data_dir = daemon.data_dir;
  result.database = daemon.database;
  return result;
}

}  // namespace tutti::cli
