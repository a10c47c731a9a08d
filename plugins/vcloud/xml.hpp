#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pugi {
class xml_document;
struct xml_node_struct;
}  // namespace pugi

namespace tutti::vcloud {

/// An element, or nothing. Like a pointer, it shares its document with its copies, so a const one
/// can change it. Names are compared without their prefixes, which differ from server to server.
class Xml {
 public:
  Xml() = default;

  /// The root element; nothing if `text` is not XML.
  [[nodiscard]] static Xml parse(std::string_view text);
  /// The root of a new document in vCloud's namespace.
  [[nodiscard]] static Xml document(const char* name);

  explicit operator bool() const { return node_ != nullptr; }

  // Reading nothing gives nothing, or empty text.
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string attribute(std::string_view name) const;
  [[nodiscard]] std::string text() const;
  /// The elements at a path such as "Children/Vm", where "*" is any name.
  [[nodiscard]] std::vector<Xml> all(std::string_view path) const;
  /// The first of them.
  [[nodiscard]] Xml operator[](std::string_view path) const;

  // Each throws Error for text that XML cannot carry. A new element is in its parent's namespace.
  const Xml& set_attribute(const char* name, const std::string& value) const;
  void set_text(const std::string& text) const;
  /// A new child: the last, or the one before `next`.
  Xml add(std::string_view name) const { return add(name, {}); }
  Xml add(std::string_view name, const Xml& next) const;
  /// A last child that holds `text`, unless that is empty.
  void add_text(std::string_view name, const std::string& text) const;
  /// The child `name`, made if need be where the schema's sequence `order` puts it.
  [[nodiscard]] Xml place(std::string_view name,
                          std::initializer_list<std::string_view> order = {}) const;
  void remove() const;

  /// A document of this element alone, with the namespaces that it inherits.
  [[nodiscard]] std::string to_string() const;

 private:
  Xml(std::shared_ptr<pugi::xml_document> document, pugi::xml_node_struct* node);

  std::shared_ptr<pugi::xml_document> document_;
  pugi::xml_node_struct* node_ = nullptr;
};

}  // namespace tutti::vcloud
