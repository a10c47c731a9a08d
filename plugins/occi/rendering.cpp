#include "plugins/occi/rendering.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"

namespace tutti::occi {
namespace {

/// One of a header's comma-separated parts: `head; name="value"; name=1`.
struct Item {
  std::string head;
  Fields fields;
};

std::string_view take_until(std::string_view& rest, std::string_view stops) {
  const std::string_view taken = rest.substr(0, rest.find_first_of(stops));
  rest.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& rest, char expected) {
  const bool found = rest.starts_with(expected);
  if (found) rest.remove_prefix(1);
  return found;
}

std::string take_value(std::string_view& rest) {
  if (!take(rest, '"')) return std::string{take_until(rest, ";, \t")};
  std::string value;
  while (!rest.empty() && !take(rest, '"')) {
    if (rest.starts_with("\\\"") || rest.starts_with("\\\\")) rest.remove_prefix(1);
    value += rest.front();
    rest.remove_prefix(1);
  }
  return value;
}

std::vector<Item> read_items(std::string_view rest) {
  std::vector<Item> items(1);
  while (!rest.empty()) {
    if (take(rest, ';') || take(rest, ' ') || take(rest, '\t')) continue;
    if (take(rest, ',')) {
      items.emplace_back();
      continue;
    }
    const bool is_uri = take(rest, '<');
    const std::string word{take_until(rest, is_uri ? ">" : "=;, \t")};
    Item& item = items.back();
    if (!take(rest, '>') && take(rest, '=')) {
      std::string value = take_value(rest);
      if (!item.fields.contains(word)) item.fields.set(word, std::move(value));
    } else if (item.head.empty()) {
      item.head = word;
    }
  }
  return items;
}

void add_header(Rendering& rendering, const std::string& name, std::string_view value) {
  if (name == "x-occi-location" || name == "location") {
    for (const std::string& each : split(value, ",")) {
      if (!trim(each).empty()) rendering.locations.emplace_back(trim(each));
    }
    return;
  }
  for (Item& item : read_items(value)) {
    if (name == "category") {
      rendering.categories.push_back({std::move(item.head), std::move(item.fields)});
    } else if (name == "link") {
      rendering.links.push_back({std::move(item.head), std::move(item.fields)});
    } else if (name == "x-occi-attribute") {
      for (const auto& [key, text] : item.fields) rendering.attributes.set(key, text);
    }
  }
}

/// `ids` are separated by spaces.
bool names(const std::string& ids, std::string_view term) {
  return std::ranges::any_of(split(ids, " "),
                             [&](const std::string& id) { return last_part(id) == term; });
}

std::string in_quotes(const std::string& name, const std::string& text) {
  const auto is_awkward = [](unsigned char each) {
    return each < ' ' || each == '"' || each == '\\';
  };
  if (std::ranges::any_of(text, is_awkward)) {
    throw invalid(
        fmt::format("{} cannot be {}: OCCI servers garble quotation marks, backslashes "
                    "and line breaks",
                    name, python_repr(text)));
  }
  return '"' + text + '"';
}

}  // namespace

bool Category::derives_from(std::string_view parent) const {
  return names(fields.get("rel"), parent);
}

bool Link::is_a(std::string_view kind) const {
  // rOCCI may give any link the `rel` of links in general; others may leave out the category.
  const std::string& rel = fields.get("rel");
  return names(fields.get("category"), kind) ||
         (kind == "storagelink" ? names(rel, "storage")
                                : names(rel, "network") || names(rel, "ipreservation"));
}

const std::string& Link::target() const {
  const std::string* named = fields.find("occi.core.target");
  return named != nullptr ? *named : uri;
}

bool Rendering::is_a(std::string_view kind) const {
  return std::ranges::any_of(categories, [&](const Category& category) {
    return category.term == kind && category.fields.get("class") == "kind";
  });
}

bool Rendering::offers(std::string_view action) const {
  const std::string ending = fmt::format("/action#{}", action);
  return std::ranges::any_of(
      links, [&](const Link& link) { return link.fields.get("rel").ends_with(ending); });
}

Rendering read_rendering(const HttpReply& reply) {
  Rendering rendering;
  const std::string type = ascii_lower(reply.headers.get("content-type"));
  for (const std::string& whole_line : split(reply.body, "\n")) {
    const std::string_view line = trim(whole_line);
    if (type.starts_with("text/uri-list")) {
      if (!line.empty() && !line.starts_with('#')) rendering.locations.emplace_back(line);
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      add_header(rendering, ascii_lower(line.substr(0, colon)), line.substr(colon + 1));
    }
  }
  for (const auto& [name, value] : reply.headers) {
    if (type.starts_with("text/occi") || (name == "location" && rendering.locations.empty())) {
      add_header(rendering, name, value);
    }
  }
  return rendering;
}

std::string render(const std::vector<Category>& categories, const Map& attributes) {
  std::string text;
  for (const Category& category : categories) {
    text += fmt::format("Category: {};scheme={};class=\"{}\"\n", category.term,
                        in_quotes("a scheme", category.fields.get("scheme")),
                        category.fields.get("class"));
  }
  for (const auto& [name, value] : attributes) {
    text += fmt::format("X-OCCI-Attribute: {}={}\n", name,
                        value.is_string() ? in_quotes(name, value.as_string()) : python_str(value));
  }
  return text;
}

std::string_view last_part(std::string_view reference) {
  return reference.substr(reference.find_last_of("/#") + 1);
}

}  // namespace tutti::occi
