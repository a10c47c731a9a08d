#include "plugins/vcloud/xml.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

/// With its colon; empty if there is none.
std::string_view prefix_of(std::string_view name) {
  return name.substr(0, name.find(':') + 1);
}

std::string_view local(std::string_view name) {
  return name.substr(prefix_of(name).size());
}

const char* checked(const std::string& text, std::string_view place) {
  for (const unsigned char byte : text) {
    if (byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r') continue;
    throw invalid(fmt::format("the text for {} holds the character {:#04x}, which XML cannot carry",
                              place, byte));
  }
  return text.c_str();
}

}  // namespace

Xml::Xml(std::shared_ptr<pugi::xml_document> document, pugi::xml_node_struct* node)
    : document_{std::move(document)}, node_{node} {}

Xml Xml::parse(std::string_view text) {
  const auto document = std::make_shared<pugi::xml_document>();
  const unsigned options = pugi::parse_default | pugi::parse_ws_pcdata_single;
  if (!document->load_buffer(text.data(), text.size(), options)) return {};
  return {document, document->document_element().internal_object()};
}

Xml Xml::document(const char* name) {
  const auto document = std::make_shared<pugi::xml_document>();
  Xml root{document, document->append_child(name).internal_object()};
  root.set_attribute("xmlns", "http://www.vmware.com/vcloud/v1.5");
  return root;
}

std::string_view Xml::name() const {
  return local(pugi::xml_node{node_}.name());
}

std::string Xml::attribute(std::string_view name) const {
  for (const pugi::xml_attribute attribute : pugi::xml_node{node_}.attributes()) {
    const std::string_view full = attribute.name();
    const bool is_xml_machinery = full.starts_with("xmlns") || full.starts_with("xsi:");
    if (!is_xml_machinery && local(full) == name) return attribute.value();
  }
  return {};
}

std::string Xml::text() const {
  return std::string{trim(pugi::xml_node{node_}.text().get())};
}

std::vector<Xml> Xml::all(std::string_view path) const {
  std::vector<Xml> found{*this};
  for (const std::string& name : split(path, "/")) {
    for (const Xml& parent : std::exchange(found, {})) {
      for (const pugi::xml_node child : pugi::xml_node{parent.node_}.children()) {
        if (child.type() == pugi::node_element && (name == "*" || local(child.name()) == name)) {
          found.push_back({document_, child.internal_object()});
        }
      }
    }
  }
  return found;
}

Xml Xml::operator[](std::string_view path) const {
  const std::vector<Xml> found = all(path);
  return found.empty() ? Xml{} : found.front();
}

const Xml& Xml::set_attribute(const char* name, const std::string& value) const {
  pugi::xml_node node{node_};
  node.remove_attribute(name);
  node.append_attribute(name) = checked(value, name);
  return *this;
}

void Xml::set_text(const std::string& text) const {
  pugi::xml_node{node_}.text() = checked(text, name());
}

Xml Xml::add(std::string_view name, const Xml& next) const {
  pugi::xml_node node{node_};
  const std::string full = fmt::format("{}{}", prefix_of(node.name()), name);
  const pugi::xml_node child =
      next ? node.insert_child_before(full.c_str(), pugi::xml_node{next.node_})
           : node.append_child(full.c_str());
  return {document_, child.internal_object()};
}

void Xml::add_text(std::string_view name, const std::string& text) const {
  if (!text.empty()) add(name).set_text(text);
}

Xml Xml::place(std::string_view name, std::initializer_list<std::string_view> order) const {
  if (Xml present = (*this)[name]) return present;
  const auto* position = std::find(order.begin(), order.end(), name);
  for (const Xml& child : all("*")) {
    if (std::find(position, order.end(), child.name()) != order.end()) return add(name, child);
  }
  return add(name);
}

void Xml::remove() const {
  const pugi::xml_node node{node_};
  node.parent().remove_child(node);
}

std::string Xml::to_string() const {
  const pugi::xml_node node{node_};
  pugi::xml_document alone;
  pugi::xml_node copy = alone.append_copy(node);
  for (pugi::xml_node above = node.parent(); above; above = above.parent()) {
    for (const pugi::xml_attribute attribute : above.attributes()) {
      const char* name = attribute.name();
      if (std::string_view{name}.starts_with("xmlns") && !copy.attribute(name)) {
        copy.append_copy(attribute);
      }
    }
  }
  std::ostringstream text;
  alone.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace tutti::vcloud
