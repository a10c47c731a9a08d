#include "plugins/aiorchestra/managed.hpp"

#include "core/text.hpp"

namespace tutti::aiorchestra {
namespace {

constexpr const char* published_names = "_published";

}  // namespace

Managed::Managed(Node& its_node, const NodeType& its_type)
    : Resource{its_node.client(), its_type.kind}, node_{its_node}, type_{its_type} {}

Value Managed::obtain() {
  node_.require_login();
  return cloud::obtain(node_.attempt, *this);
}

Value Managed::refresh() {
  Value object = collection.at(node_.need(type_.id));
  remember(object, is_adopted());
  return object;
}

void Managed::publish(const Map& attributes) const {
  List names = list_of(node_.get(published_names));
  for (const auto& [attribute, value] : attributes) {
    if (!node_.context.runtime_properties().contains(attribute)) names.emplace_back(attribute);
    node_.set(attribute, value);
  }
  node_.set(published_names, names);
}

std::string Managed::name() {
  const std::string selected = existing();
  return collection.label(selected.empty() ? wanted_name() : selected);
}

Map Managed::fields() {
  Map all = without_nulls(type_.fields(node_));
  if (type_.name != nullptr) all.set("name", wanted_name());
  return all;
}

void Managed::remember(const Value& object, bool /*adopted*/) {
  if (type_.attributes != nullptr) publish(type_.attributes(object));
  node_.set(type_.id, collection.id_of(object));
}

void Managed::erase_record() {
  const Value names = node_.get(published_names);
  for (const Value& attribute : list_of(names)) node_.erase(text(attribute));
  node_.erase(published_names);
  node_.erase(type_.id);
}

Managed::Adoption Managed::adoption() {
  return existing().empty() ? Adoption::never : Adoption::always;
}

std::optional<Value> Managed::find_existing() {
  return collection.find(existing());
}

std::string Managed::wanted_name() const {
  return type_.name == nullptr ? node_.name() : node_.properties().text(type_.name, node_.name());
}

std::string Managed::existing() const {
  const cloud::Options properties = node_.properties();
  // A key pair's name is its id.
  return properties.flag("use_existing") ? wanted_name() : properties.text(type_.id);
}

Map picked(const Value& object, std::string_view names) {
  Map entries;
  for (const std::string& name : split(names, " ")) entries.set(name, object[name]);
  return entries;
}

Map every_field(const Value& object) {
  return map_of(object);
}

}  // namespace tutti::aiorchestra
