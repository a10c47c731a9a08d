#include "cli/views/diff.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "cli/client/client.hpp"
#include "cli/views/names.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace tutti::cli {
namespace {

bool is_multiline(const Value& value) {
  return value.is_string() && contains(trim(value.as_string()), "\n");
}

/// Only the lines between what two texts share at their start and at their end.
void add_text_change(Lines& lines, const std::string& before, const std::string& after) {
  const Strings old_lines = split(before, "\n");
  const Strings new_lines = split(after, "\n");
  auto [old_first, new_first] =
      std::mismatch(old_lines.begin(), old_lines.end(), new_lines.begin(), new_lines.end());
  const auto [old_last, new_last] =
      std::mismatch(old_lines.rbegin(), std::make_reverse_iterator(old_first), new_lines.rbegin(),
                    std::make_reverse_iterator(new_first));
  for (; old_first != old_last.base(); ++old_first)
    lines.push_back({{"      - " + *old_first, Style::red}});
  for (; new_first != new_last.base(); ++new_first)
    lines.push_back({{"      + " + *new_first, Style::green}});
}

/// Null pointers stand for what is absent. Maps are followed down to the values that differ.
void add_change(Lines& lines, const std::string& path, const Value* before, const Value* after) {
  const Span name{one_line(path), Style::bold};
  if (before == nullptr || after == nullptr) {
    const Value* value = before != nullptr ? before : after;
    const Style style = before != nullptr ? Style::red : Style::green;
    lines.push_back({{before != nullptr ? "  - " : "  + ", style}, name});
    if (value != nullptr) lines.back().push_back({": " + to_json(*value), style});
  } else if (*before == *after) {
    return;
  } else if (before->is_map() && after->is_map()) {
    for (const auto& [key, value] : before->as_map()) {
      add_change(lines, fmt::format("{}.{}", path, key), &value, after->find(key));
    }
    for (const auto& [key, value] : after->as_map()) {
      if (before->find(key) == nullptr)
        add_change(lines, fmt::format("{}.{}", path, key), nullptr, &value);
    }
  } else if (is_multiline(*before) && is_multiline(*after)) {
    lines.push_back({{"  ~ ", Style::yellow}, name, {":"}});
    add_text_change(lines, before->as_string(), after->as_string());
  } else {
    lines.push_back({{"  ~ ", Style::yellow},
                     name,
                     {": "},
                     {to_json(*before), Style::red},
                     {" -> "},
                     {to_json(*after), Style::green}});
  }
}

Span sign_of(const Value& action) {
  if (action == "add") return {"+", Style::green};
  if (action == "remove") return {"-", Style::red};
  return {"~", Style::yellow};
}

Lines change_lines(const Value& update) {
  Lines lines;
  add_change(lines, "inputs", &update["old_inputs"], &update["new_inputs"]);
  for (const Value& step : update["steps"].as_list()) {
    const std::string path = join(step["entity_id"].as_strings(), ".");
    const std::size_t before = lines.size();
    if (step.find("old") != nullptr || step.find("new") != nullptr) {
      add_change(lines, path, step.find("old"), step.find("new"));
    }
    if (lines.size() == before) {
      lines.push_back({{"  "}, sign_of(step["action"]), {" " + one_line(path), Style::bold}});
    }
  }
  return lines;
}

/// The ids of new instances are not settled until the update runs.
class InstanceNames {
 public:
  explicit InstanceNames(const List& instances) {
    OrderedMap<int> counts;
    for (const Value& instance : instances) {
      if (instance["action"] != "add") continue;
      const std::string& node = instance["node_id"].as_string();
      names_.set(instance["id"].as_string(), fmt::format("{} (new {})", node, ++counts[node]));
    }
  }

  [[nodiscard]] const std::string& of(const Value& id) const {
    const std::string* name = names_.find(id.as_string());
    return name != nullptr ? *name : id.as_string();
  }

 private:
  OrderedMap<std::string> names_;
};

Lines instance_lines(const List& instances, const InstanceNames& names) {
  Lines rows;
  for (const Value& instance : instances) {
    rows.push_back({{instance["action"].as_string(), sign_of(instance["action"]).style},
                    {names.of(instance["id"]), Style::bold}});
  }
  return align(std::move(rows), "  ");
}

Lines operation_lines(const List& operations, const InstanceNames& names) {
  Lines rows;
  for (const Value& operation : operations) {
    std::string subject = names.of(operation["instance_id"]);
    std::string name = short_operation(operation["operation"].as_string());
    if (operation["target_id"].truthy()) {
      subject += " -> " + names.of(operation["target_id"]);
      name += fmt::format(" ({})", text_of(operation["side"]));
    }
    rows.push_back({{subject, Style::bold}, {name}});
  }
  return align(std::move(rows), "  ");
}

void add_section(Lines& lines, const char* heading, Lines body) {
  if (body.empty()) return;
  append(lines, {{{heading, Style::dim}}});
  append(lines, std::move(body));
  lines.emplace_back();
}

}  // namespace

Lines preview_lines(const Value& update) {
  const List& instances = update["instances"].as_list();
  const List& operations = update["operations"].as_list();
  const InstanceNames names{instances};
  Lines lines;
  add_section(lines, "CHANGES", change_lines(update));
  add_section(lines, "INSTANCES", instance_lines(instances, names));
  add_section(lines, "OPERATIONS, IN ORDER", operation_lines(operations, names));
  lines.push_back({{lines.empty() ? "No changes to nodes or inputs, and no operation would run."
                                  : fmt::format("{} would run. Nothing was changed.",
                                                count_of(operations.size(), "operation"))}});
  return lines;
}

}  // namespace tutti::cli
