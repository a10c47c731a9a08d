#include "engine/reading/item.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::reading {

namespace {

using Kind = Value::Kind;

std::string quoting_hint(const Value& value, Kind wanted, yaml::Version version) {
  if (wanted == Kind::string && (value.is_number() || value.is_bool())) return "put it in quotes";
  if (!value.is_string()) return {};
  const Kind bare = yaml::plain_scalar(value.as_string(), version).kind();
  return bare == wanted || (bare == Kind::integer && wanted == Kind::real) ? "remove the quotes"
                                                                           : "";
}

}  // namespace

Item Item::child(const yaml::Node::Entry& entry) const {
  Item item{*unit_, entry.value};
  item.key_ = entry.key;
  item.name_ = entry.name;
  return item;
}

Item Item::child(const yaml::Node& list_item) const {
  Item item{*unit_, &list_item};
  item.name_ = name_;
  return item;
}

Item Item::key() const {
  Item item = *this;
  item.at_key_ = true;
  return item;
}

Item Item::operator[](std::string_view key) const {
  if (is_map()) {
    if (const auto* entry = node_->find(key)) return child(*entry);
    if (const auto* entry = report().correction(*node_, key)) return child(*entry);
  }
  return absent();
}

Item Item::absent() const {
  Item item;
  item.unit_ = unit_;
  item.key_ = place();
  return item;
}

Item Item::required(std::string_view key) const {
  const Item item = (*this)[key];
  if (item || (*this && !is_map())) return item;
  if (item.is_written()) {
    item.error(fmt::format("'{}' needs a value", key));
  } else {
    error(fmt::format("{} lacks the required key '{}'", subject(), key));
  }
  return item;
}

std::vector<Item> Item::entries() const {
  std::vector<Item> entries;
  if (!*this || !expect(Kind::map)) return entries;
  entries.reserve(node_->entries.size());
  for (const yaml::Node::Entry& entry : node_->entries) entries.push_back(child(entry));
  return entries;
}

std::vector<Item> Item::members() const {
  std::vector<Item> members = entries();
  for (const Item& member : members) {
    if (member.key_->kind == Kind::string) continue;
    member.key().error(fmt::format("a name must be a string, not {}", describe(member.key_->kind)),
                       "put it in quotes");
  }
  return members;
}

std::vector<Item> Item::items() const {
  std::vector<Item> items;
  if (!*this || !expect(Kind::list)) return items;
  items.reserve(node_->items.size());
  for (const yaml::Node* item : node_->items) items.push_back(child(*item));
  return items;
}

std::size_t Item::follow(const List& path) {
  std::size_t steps = 0;
  for (const Value& step : path) {
    if (step.is_string() && (*this)[step.as_string()].is_written()) {
      *this = (*this)[step.as_string()];
    } else if (step.is_integer() && kind() == Kind::list &&
               static_cast<std::size_t>(step.as_integer()) < node_->items.size()) {
      *this = child(*node_->items[static_cast<std::size_t>(step.as_integer())]);
    } else {
      break;
    }
    ++steps;
  }
  return steps;
}

bool Item::expect(Kind wanted) const {
  // An item of a list that is null cannot be said to be absent.
  const bool absent = !*this && (!is_written() || key_ != nullptr || node_ == unit_->root);
  if (absent || kind() == wanted || (wanted == Kind::real && kind() == Kind::integer)) return true;
  error(fmt::format("{} must be {}, not {}", subject(),
                    wanted == Kind::real ? "a number" : describe(wanted), describe(kind())),
        quoting_hint(node_->scalar, wanted, report().language.yaml_version()));
  return false;
}

bool Item::expect_keys(std::initializer_list<std::string_view> known) const {
  return expect_keys(std::span{known.begin(), known.size()});
}

bool Item::expect_keys(std::span<const std::string_view> known) const {
  if (!is_map()) return expect(Kind::map);
  for (const yaml::Node::Entry& entry : node_->entries) {
    if (std::find(known.begin(), known.end(), entry.name) != known.end()) continue;
    const Strings names(known.begin(), known.end());
    const std::string* meant = nearest_name(entry.name, names);
    if (meant != nullptr) report().correct(*node_, *meant, entry);
    child(entry).key().error(fmt::format("unknown key '{}'", entry.name),
                             meant != nullptr ? did_you_mean(entry.name, names)
                                              : "the keys here are " + join(names, ", "));
  }
  return true;
}

std::optional<std::string> Item::text() const {
  if (!expect(Kind::string) || !*this) return std::nullopt;
  return node_->scalar.as_string();
}

std::optional<std::string> Item::one_of(const Strings& choices) const {
  std::optional<std::string> choice = text();
  if (!choice || contains(choices, *choice)) return choice;
  error(fmt::format("{} must be '{}', not '{}'", subject(), join(choices, "' or '"), *choice),
        did_you_mean(*choice, choices));
  return std::nullopt;
}

std::optional<std::string> Item::reference() const {
  if (!expect(Kind::string) || !*this) return std::nullopt;
  return unit_->qualify(node_->scalar.as_string());
}

std::optional<bool> Item::flag() const {
  if (!expect(Kind::boolean) || !*this) return std::nullopt;
  return node_->scalar.as_bool();
}

std::optional<std::int64_t> Item::integer() const {
  if (!expect(Kind::integer) || !*this) return std::nullopt;
  return node_->scalar.as_integer();
}

std::optional<double> Item::number() const {
  if (!expect(Kind::real) || !*this) return std::nullopt;
  return node_->scalar.as_number();
}

Value Item::value() const {
  if (!*this) return {};
  Value value = node_->to_value();
  report().language.qualify_calls(*unit_, value);
  return value;
}

Map Item::map() const {
  if (!expect(Kind::map) || !*this) return {};
  return std::move(value().as_map());
}

const Item& Item::since(int minor_version, std::string_view feature) const {
  if (!*this || !unit_->gated || report().minor_version >= minor_version) return *this;
  const std::string message =
      fmt::format("{} needs {} or later", feature.empty() ? subject() : feature,
                  report().language.version_name(minor_version));
  // One change of the version mends every use, so the first is enough.
  if (report().is_news(nullptr, message)) {
    (feature.empty() ? key() : *this)
        .error(message, fmt::format("the main file's tosca_definitions_version is {}",
                                    report().language.version_name(report().minor_version)));
  }
  return *this;
}

const yaml::Node* Item::place() const {
  const bool shows_well = *this && kind() != Kind::map && kind() != Kind::list && !at_key_;
  return shows_well || key_ == nullptr ? node_ : key_;
}

std::string Item::subject() const {
  if (name_.empty()) return node_ == unit_->root ? "the file" : "this value";
  return key_ != nullptr ? fmt::format("'{}'", name_) : fmt::format("an item of '{}'", name_);
}

void Item::say(Severity severity, std::string message, std::string hint, Notes notes) const {
  if (!report().admits(severity, place(), message)) return;
  report().add({severity, place()->span(), std::move(message), std::move(hint), std::move(notes)},
               *unit_);
}

void Item::error(std::string message, std::string hint, Notes notes) const {
  say(Severity::error, std::move(message), std::move(hint), std::move(notes));
}

void Item::warn(std::string message, std::string hint, Notes notes) const {
  say(Severity::warning, std::move(message), std::move(hint), std::move(notes));
}

void Item::tolerate(std::string_view rule, std::string message, std::string hint) const {
  if (report().strict) return error(std::move(message), std::move(hint));
  if (report().is_news(nullptr, std::string{rule})) warn(std::move(message), std::move(hint));
}

void Item::give_up(std::string message) const {
  error(std::move(message));
  throw Report::GaveUp{};
}

void Item::tell(const Problem& problem, Notes notes) const {
  say(problem.severity, problem.message, problem.hint, std::move(notes));
}

void Item::tell_all(const Problems& problems) const {
  for (const Problem& problem : problems) {
    Item place = *this;
    place.follow(problem.path);
    place.tell(problem);
  }
}

bool Item::is_worth_saying_unknown(std::string_view name) const {
  return !report().lacks_definitions && report().is_news(place(), std::string{name});
}

void Item::say_unknown(std::string_view what, std::string_view name, const Strings& known) const {
  if (auto hint = report().language.hint_for_unknown(report(), name, known))
    error(fmt::format("unknown {} '{}'", what, name), std::move(*hint));
}

Diagnostic::Note Item::note(std::string message) const {
  return {place()->span(), std::move(message)};
}

void Item::grow_plan(std::size_t weight) const {
  if (report().can_grow(weight)) return;
  give_up(fmt::format(
      "with its types' defaults filled in, the blueprint holds more than the limit of {} values",
      report().size_limit()));
}

}  // namespace tutti::reading
