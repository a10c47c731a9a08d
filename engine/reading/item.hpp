#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.hpp"
#include "engine/model/diagnostic.hpp"
#include "engine/model/problem.hpp"
#include "engine/reading/report.hpp"
#include "engine/reading/unit.hpp"
#include "engine/yaml/node.hpp"

namespace tutti::reading {

using Notes = std::vector<Diagnostic::Note>;

/// A cursor into one of a blueprint's files. It may stand for a key that is absent, so look-ups
/// can be chained. Asking for the wrong kind of value reports an error and gives nothing, so
/// readers carry on; null is as good as absent everywhere.
class Item {
 public:
  Item() = default;
  Item(const Unit& unit, const yaml::Node* node) : unit_{&unit}, node_{node} {}

  /// Neither absent nor null.
  explicit operator bool() const { return kind() != Value::Kind::null; }
  [[nodiscard]] bool is_written() const { return node_ != nullptr; }
  [[nodiscard]] Value::Kind kind() const {
    return node_ != nullptr ? node_->kind : Value::Kind::null;
  }
  [[nodiscard]] bool is_map() const { return kind() == Value::Kind::map; }
  [[nodiscard]] bool is_list() const { return kind() == Value::Kind::list; }
  [[nodiscard]] bool is_string() const { return kind() == Value::Kind::string; }

  [[nodiscard]] const Unit& unit() const { return *unit_; }
  [[nodiscard]] Report& report() const { return *unit_->report; }
  [[nodiscard]] const yaml::Node* node() const { return node_; }

  /// What diagnostics point at: a scalar itself, and otherwise its key.
  [[nodiscard]] const yaml::Node* place() const;

  /// The key that leads here; for an item of a list, the list's.
  [[nodiscard]] std::string_view name() const { return name_; }
  /// What messages call this: "'port'", "an item of 'ports'".
  [[nodiscard]] std::string subject() const;
  /// The same item, with its diagnostics pointing at that key.
  [[nodiscard]] Item key() const;

  [[nodiscard]] Item operator[](std::string_view key) const;
  /// Reports a key that is absent or null.
  [[nodiscard]] Item required(std::string_view key) const;
  /// A key that is itself a list, as a value to be read.
  [[nodiscard]] Item key_as_value() const { return {*unit_, key_}; }
  /// Stands for some key that this lacks.
  [[nodiscard]] Item absent() const;
  /// Of a map whose keys are data, and may be any scalar.
  [[nodiscard]] std::vector<Item> entries() const;
  /// Of a map whose keys name things, and must be strings.
  [[nodiscard]] std::vector<Item> members() const;
  [[nodiscard]] std::vector<Item> items() const;

  /// Moves along `path` as far as it was written, and says how many steps that was.
  std::size_t follow(const List& path);

  /// False, and reported, if there is a value of another kind.
  bool expect(Value::Kind kind) const;
  /// The same for a map, whose keys outside `known` are reported too.
  bool expect_keys(std::initializer_list<std::string_view> known) const;
  bool expect_keys(std::span<const std::string_view> known) const;

  [[nodiscard]] std::optional<std::string> text() const;
  [[nodiscard]] std::optional<std::string> one_of(const Strings& choices) const;
  /// A name that this file's namespace applies to.
  [[nodiscard]] std::optional<std::string> reference() const;
  [[nodiscard]] std::optional<bool> flag() const;
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::optional<double> number() const;
  /// With the namespace applied to its function calls.
  [[nodiscard]] Value value() const;
  [[nodiscard]] Map map() const;

  /// Reports a value in a blueprint older than 1_`minor_version`. `feature` is the key unless
  /// given.
  const Item& since(int minor_version, std::string_view feature = {}) const;

  void error(std::string message, std::string hint = {}, Notes notes = {}) const;
  void warn(std::string message, std::string hint = {}, Notes notes = {}) const;
  /// For what breaks the language but has a plain meaning: one warning for all that falls under
  /// `rule`, or in a strict reading an error for each.
  void tolerate(std::string_view rule, std::string message, std::string hint = {}) const;
  /// An error that ends the reading, as one about a limit does.
  [[noreturn]] void give_up(std::string message) const;
  void tell(const Problem& problem, Notes notes = {}) const;
  /// Each at the end of its path from here.
  void tell_all(const Problems& problems) const;
  /// "unknown node 'x'", unless it may be defined in what could not be read.
  template <typename T>
  void unknown(std::string_view what, std::string_view name, const OrderedMap<T>& known) const {
    if (is_worth_saying_unknown(name)) say_unknown(what, name, known.keys());
  }
  void unknown(std::string_view what, std::string_view name, const Strings& known) const {
    if (is_worth_saying_unknown(name)) say_unknown(what, name, known);
  }
  [[nodiscard]] Diagnostic::Note note(std::string message) const;

  /// Counts what this adds to the plan, and gives up past the limit.
  void grow_plan(std::size_t weight) const;

 private:
  [[nodiscard]] Item child(const yaml::Node::Entry& entry) const;
  [[nodiscard]] Item child(const yaml::Node& list_item) const;
  [[nodiscard]] bool is_worth_saying_unknown(std::string_view name) const;
  void say_unknown(std::string_view what, std::string_view name, const Strings& known) const;
  void say(Severity severity, std::string message, std::string hint, Notes notes) const;

  const Unit* unit_ = nullptr;
  const yaml::Node* node_ = nullptr;
  const yaml::Node* key_ = nullptr;  ///< For what is absent, the place of its parent.
  std::string_view name_;
  bool at_key_ = false;
};

}  // namespace tutti::reading
