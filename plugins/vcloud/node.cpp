#include "plugins/vcloud/node.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/python_text.hpp"
#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

Map merged(Map base, const Value& overrides) {
  if (!overrides.is_map()) return base;
  for (const auto& [key, value] : overrides.as_map()) {
    const Value& old = base.get(key);
    base.set(key, old.is_map() && value.is_map() ? Value{merged(old.as_map(), value)} : value);
  }
  return base;
}

}  // namespace

std::vector<Fields> Fields::items(std::string_view key) const {
  std::vector<Fields> items;
  for (cloud::Options& item : blocks(key)) items.push_back(Fields{std::move(item)});
  return items;
}

std::string Fields::choice(std::string_view key, std::string_view otherwise,
                           const Strings& allowed) const {
  std::string word = ascii_lower(otherwise.empty() ? required(key) : text(key, otherwise));
  if (!contains(allowed, word)) expect(key, "one of " + join(allowed, ", "));
  return word;
}

std::optional<std::uint32_t> Fields::number(std::string_view key, Range allowed) const {
  if (!has(key)) return std::nullopt;
  const auto number = parse_number(text(key));
  if (number && allowed.contains(*number)) return number;
  expect(key, fmt::format("a whole number from {} to {}", allowed.first, allowed.last));
}

std::optional<Address> Fields::address(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  if (const auto address = parse_address(text(key))) return address;
  expect(key, "an IPv4 address");
}

std::optional<Range> Fields::addresses(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  if (const auto range = parse_addresses(text(key))) return range;
  expect(key, "an ascending range such as 10.0.0.2-10.0.0.99");
}

void Fields::expect(std::string_view key, std::string_view expected) const {
  refuse(key, fmt::format("must be {}, not {}", expected, python_repr(all().get(key))));
}

Node::Node(InstanceContext& node_instance, const Value& overrides)
    : instance{node_instance},
      properties{merged(instance.properties(), overrides), instance.node().name} {}

Node Node::self(cloud::Attempt& attempt) {
  return Node{attempt.context.instance(), attempt.input("properties")};
}

Node Node::source(cloud::Attempt& attempt) {
  return Node{attempt.source(), attempt.input("source")};
}

Node Node::target(cloud::Attempt& attempt) {
  return Node{attempt.target(), attempt.input("target")};
}

bool Node::is_a(std::string_view type) const {
  return cloud::has_type(instance.node().type_hierarchy,
                         fmt::format("cloudify.vcloud.nodes.{}", type));
}

std::vector<Node> Node::related() const {
  std::vector<Node> nodes;
  std::set<std::string> seen;
  for (const InstanceContext::Related& link : instance.relationships()) {
    if (seen.insert(link.target->id()).second) nodes.emplace_back(*link.target);
  }
  return nodes;
}

const Value& Node::stored(std::string_view name) const {
  return instance.runtime_properties().get(name);
}

std::string Node::stored_text(std::string_view name) const {
  const Value& value = stored(name);
  return value.is_string() ? value.as_string() : "";
}

void Node::store(const std::string& name, Value value) const {
  std::optional<Value> wanted;
  if (!value.is_null()) wanted = std::move(value);
  instance.change_runtime_property({name}, std::move(wanted));
}

}  // namespace tutti::vcloud
