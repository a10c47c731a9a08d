#include "workflows/composition/secret_references.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "workflows/scheduler/masker.hpp"
#include "workflows/scheduler/secret_reader.hpp"

namespace tutti::composition {
namespace {

struct Reference {
  std::string text;
  Value call;
};

/// `path` is the secret's name, then the keys that lead to `part`.
void add_references(std::vector<Reference>& references, const Value& part, List& path) {
  const auto descend = [&](const Value& key, const Value& child) {
    path.push_back(key);
    add_references(references, child, path);
    path.pop_back();
  };
  if (part.is_string() && part.as_string().size() >= shortest_secret) {
    const Value arguments = path.size() == 1 ? path.front() : Value{path};
    references.push_back({part.as_string(), Map{{"get_secret", arguments}}});
  } else if (part.is_map()) {
    for (const auto& [key, child] : part.as_map()) descend(key, child);
  } else if (part.is_list()) {
    std::size_t index = 0;
    for (const Value& child : part.as_list()) descend(index++, child);
  }
}

/// Appends the pieces of `text`: each plain text or a call.
void split_at_secrets(List& pieces, std::string_view text, std::span<const Reference> references) {
  if (text.empty()) return;
  if (references.empty()) {
    pieces.emplace_back(text);
    return;
  }
  const Reference& first = references.front();
  for (auto at = text.find(first.text); at != std::string_view::npos; at = text.find(first.text)) {
    split_at_secrets(pieces, text.substr(0, at), references.subspan(1));
    pieces.push_back(first.call);
    text.remove_prefix(at + first.text.size());
  }
  split_at_secrets(pieces, text, references.subspan(1));
}

void substitute(Value& value, std::span<const Reference> references) {
  if (value.is_map()) {
    for (auto& [key, child] : value.as_map()) substitute(child, references);
  } else if (value.is_list()) {
    for (Value& child : value.as_list()) substitute(child, references);
  } else if (value.is_string() && value.truthy()) {
    List pieces;
    split_at_secrets(pieces, value.as_string(), references);
    value = pieces.size() == 1 ? pieces.front() : Value{Map{{"concat", pieces}}};
  }
}

}  // namespace

Value refer_to_secrets(const Attempt& attempt, const Value& evaluated) {
  std::vector<Reference> references;
  const Reach usable = attempt.caller.usable();
  for (const auto& [key, secret] : dynamic_cast<SecretReader&>(attempt.context).secrets_read()) {
    // Otherwise it came through a capability, by which its owner has published it.
    if (!usable.admits(secret.ownership)) continue;
    List path{secret.name};
    if (!secret.structured) add_references(references, secret.value, path);
    add_references(references, json_in_secret(secret.value), path);
  }
  // The longest first, since one may lie inside another.
  std::ranges::stable_sort(references, std::greater{},
                           [](const Reference& reference) { return reference.text.size(); });
  Value result = evaluated;
  substitute(result, references);
  return result;
}

}  // namespace tutti::composition
