#include "engine/yaml/tree_builder.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/yaml/scalar_text.hpp"
#include "engine/yaml/syntax_error.hpp"

namespace tutti::yaml {
namespace {

using Kind = Value::Kind;

constexpr std::string_view standard_tags = "tag:yaml.org,2002:";
constexpr std::size_t max_warnings = 100;

/// "!!str", as it was written.
std::string short_tag(std::string_view tag) {
  return replace_all(tag, standard_tags, "!!");
}

[[noreturn]] void reject_tag(const Source& source, const TreeBuilder::Start& start) {
  source.reject(start.offset, fmt::format("unknown tag '{}' for this value", short_tag(start.tag)),
                "text that begins with '!' needs quotes");
}

[[noreturn]] void reject_nesting(const Source& source, std::size_t offset) {
  source.reject(offset, fmt::format("nesting is deeper than the limit of {} levels", max_nesting));
}

/// PyYAML reads `! 5` as if it had none.
bool has_tag(const TreeBuilder::Start& start) {
  return !start.tag.empty() && start.tag != "!";
}

bool is_merge_key(const Node& key) {
  return key.kind == Kind::string && key.written() == "<<";
}

/// A map's entries as they are gathered.
class EntryList {
 public:
  void reserve(std::size_t size) {
    entries_.reserve(size);
    if (size > small) index_.reserve(size);
  }

  /// The entry of that name, added if there is none yet, and whether it was added.
  std::pair<Node::Entry&, bool> add(const Node::Entry& entry) {
    const std::size_t position = position_for(entry.name);
    const bool added = position == entries_.size();
    if (added) entries_.push_back(entry);
    return {entries_[position], added};
  }

  void merge(const Node& value) {
    if (value.kind != Kind::list) return merge_map(value);
    std::for_each(value.items.rbegin(), value.items.rend(),
                  [this](const Node* map) { merge_map(*map); });
  }

  std::vector<Node::Entry> take() { return std::move(entries_); }

 private:
  /// Up to this size a scan is quicker than a hash.
  static constexpr std::size_t small = 16;

  std::size_t position_for(std::string_view name) {
    if (entries_.size() <= small) {
      const auto found = std::find_if(entries_.begin(), entries_.end(),
                                      [&](const Node::Entry& entry) { return entry.name == name; });
      return static_cast<std::size_t>(found - entries_.begin());
    }
    while (index_.size() < entries_.size())
      index_.emplace(entries_[index_.size()].name, index_.size());
    return index_.try_emplace(name, entries_.size()).first->second;
  }

  void merge_map(const Node& map) {
    if (map.kind != Kind::map) {
      map.source->reject(map.offset, fmt::format("'<<' merges maps, not {}", describe(map.kind)));
    }
    for (const Node::Entry& entry : map.entries) add(entry).first = entry;
  }

  std::vector<Node::Entry> entries_;
  std::unordered_map<std::string_view, std::size_t> index_;
};

}  // namespace

TreeBuilder::TreeBuilder(Document& document, Version version)
    : document_{document}, source_{document.source_}, version_{version} {
  document_.root_ = &make_node(Kind::null, {});
}

Node& TreeBuilder::make_node(Kind kind, const Start& start) {
  if (++values_ > max_values) {
    source_.reject(start.offset,
                   fmt::format("the file holds more than the limit of {} values", max_values));
  }
  Node& node = document_.nodes_.emplace_back();
  node.kind = kind;
  node.offset = static_cast<std::uint32_t>(start.offset);
  node.source = &source_;
  if (!start.anchor.empty()) anchors_[std::string{start.anchor}] = &node;
  return node;
}

void TreeBuilder::attach(const Node& node, std::size_t offset) {
  if (open_.size() + node.height > max_nesting) reject_nesting(source_, offset);
  if (open_.empty()) {
    document_.root_ = &node;
    return;
  }
  Node& parent = *open_.back().node;
  parent.weight += node.weight;
  parent.height = std::max(parent.height, node.height + 1);
  children_.push_back(&node);
}

/// A value that is missing is best shown by its key or its dash.
void TreeBuilder::place_null(Node& node, bool written) const {
  if (open_.empty()) {
    node.offset = 0;
  } else if (open_.back().node->kind == Kind::map &&
             (children_.size() - open_.back().first_child) % 2 == 1) {
    node.offset = children_.back()->offset;
    node.length = children_.back()->length;
  } else if (!written && node.offset > 0 && source_.text()[node.offset - 1] == '-') {
    --node.offset;
  }
}

void TreeBuilder::add_scalar(const Start& start, std::string_view text, bool plain) {
  Node& node = make_node(Kind::string, start);
  const bool written = !plain || !text.empty();
  if (written) {
    node.offset = static_cast<std::uint32_t>(skip_anchor_and_tag(source_.text(), start.offset));
    node.length = static_cast<std::uint32_t>(text.size() + (plain ? 0 : 2));
  }
  node.scalar = has_tag(start) ? tagged_scalar(start, text)
                : plain        ? plain_scalar(text, version_)
                               : Value{text};
  node.kind = node.scalar.kind();
  node.weight = weight_of(node.scalar);
  if (node.kind == Kind::null) place_null(node, written);
  attach(node, start.offset);
}

Value TreeBuilder::tagged_scalar(const Start& start, std::string_view text) const {
  const std::string tag = short_tag(start.tag);
  if (tag == "!!str" || tag == "!!timestamp") return text;
  if (tag == "!!binary" && version_ == Version::v1_1) return text;
  if (tag == "!!null") return nullptr;
  Value value = plain_scalar(text, version_);
  if (tag == "!!float") {
    if (value.is_number()) return value.as_number();
    double real = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
    if (error == std::errc{} && end == text.data() + text.size()) return real;
  } else if (tag != "!!int" && tag != "!!bool") {
    reject_tag(source_, start);
  } else if (value.kind() == (tag == "!!int" ? Kind::integer : Kind::boolean)) {
    return value;
  }
  source_.reject(start.offset, fmt::format("this value does not fit its tag '{}'", tag));
}

void TreeBuilder::add_alias(std::size_t offset, std::string_view anchor) {
  const auto anchored = anchors_.find(std::string{anchor});
  if (anchored == anchors_.end()) reject_alias(source_, offset);
  const Node* node = anchored->second;
  if (std::any_of(open_.begin(), open_.end(), [&](const Open& open) { return open.node == node; }))
    source_.reject(offset, "an alias cannot stand inside its own anchor");
  expansion_ += node->weight;
  if (expansion_ > max_alias_expansion) {
    source_.reject(offset, fmt::format("aliases expand to more than the limit of {} values",
                                       max_alias_expansion));
  }
  attach(*node, offset);
}

void TreeBuilder::open(const Start& start, Kind kind) {
  if (open_.size() >= max_nesting) reject_nesting(source_, start.offset);
  if (has_tag(start)) {
    const Strings tags =
        kind == Kind::map ? Strings{"!!map", "!!set"} : Strings{"!!seq", "!!omap", "!!pairs"};
    if (!contains(tags, short_tag(start.tag))) reject_tag(source_, start);
  }
  Node& node = make_node(kind, start);
  node.height = 1;
  open_.push_back({&node, children_.size()});
}

void TreeBuilder::close() {
  const Open closed = open_.back();
  open_.pop_back();
  if (closed.node->kind == Kind::map) {
    closed.node->entries = entries_from(closed.first_child);
  } else {
    closed.node->items.assign(children_.begin() + static_cast<std::ptrdiff_t>(closed.first_child),
                              children_.end());
  }
  children_.resize(closed.first_child);
  attach(*closed.node, closed.node->offset);
}

std::optional<std::size_t> TreeBuilder::open_bracket() const {
  std::optional<std::size_t> innermost;
  for (const Open& open : open_) {
    const std::size_t offset = skip_anchor_and_tag(source_.text(), open.node->offset);
    if (source_.text()[offset] == (open.node->kind == Kind::map ? '{' : '[')) innermost = offset;
  }
  return innermost;
}

std::vector<Node::Entry> TreeBuilder::entries_from(std::size_t first_child) {
  EntryList own;
  own.reserve((children_.size() - first_child) / 2);
  EntryList merged;
  bool merges = false;
  for (std::size_t child = first_child; child + 1 < children_.size(); child += 2) {
    const Node& key = *children_[child];
    if (is_merge_key(key)) {
      merged.merge(*children_[child + 1]);
      merges = true;
      continue;
    }
    const Node::Entry entry{name_of(key), &key, children_[child + 1]};
    const auto [present, added] = own.add(entry);
    if (!added) warn_of_duplicate(present, key);
    present = entry;
  }
  if (!merges) return own.take();
  for (const Node::Entry& entry : own.take()) merged.add(entry).first = entry;
  return merged.take();
}

std::string_view TreeBuilder::name_of(const Node& key) {
  if (key.kind == Kind::string) return key.scalar.as_string();
  if (key.kind == Kind::map || (key.kind == Kind::list && version_ == Version::v1_1)) {
    source_.reject(key.offset, fmt::format("a key cannot be {}", describe(key.kind)),
                   "text that begins with '{' or '[', such as {{ name }}, needs quotes");
  }
  return document_.key_names_.emplace_back(to_json(key.to_value()));
}

void TreeBuilder::warn_of_duplicate(const Node::Entry& earlier, const Node& key) {
  if (document_.warnings_.size() >= max_warnings) return;
  document_.warnings_.push_back(
      {.severity = Severity::warning,
       .where = key.span(),
       .message = fmt::format("duplicate key '{}'", earlier.name),
       .notes = {{earlier.key->span(), "the value given here is ignored"}}});
}

}  // namespace tutti::yaml
