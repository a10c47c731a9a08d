#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "engine/cloudify/calls.hpp"
#include "engine/cloudify/data_types.hpp"
#include "engine/cloudify/implementations.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// An operation as a type or a template writes it.
struct WrittenOperation {
  Item where;
  Item implementation;                    ///< A string that is not empty, or absent.
  Operation settings;                     ///< The executor, retries and timeout.
  std::vector<Property> declared_inputs;  ///< In a type.
};

/// The operations of a type, inherited ones included, whether or not they are implemented.
struct Interfaces {
  OrderedMap<const WrittenOperation*> operations;  ///< By full name.
  OrderedMap<std::size_t> short_name_uses;
};

/// A template's operations, laid over those of its type.
struct MergedOperations {
  Operations operations;
  OrderedMap<std::string> short_names;
  Item needs_host;  ///< The first that runs on a host agent, if any does.
};

/// Reads the `interfaces` of types and of templates, and owns the operations of types.
class InterfaceReader {
 public:
  InterfaceReader(const DataTypes& data_types, Implementations& implementations, Calls& calls)
      : data_types_{data_types}, implementations_{implementations}, calls_{calls} {}

  /// An operation in `written` replaces the parent's whole.
  [[nodiscard]] Interfaces read_type(const Item& written, Interfaces parent);

  /// Reports the implementations that lead nowhere, though no template may use them.
  void check_implementations(const Interfaces& interfaces);

  [[nodiscard]] MergedOperations read_template(const Item& written, const Interfaces& type,
                                               const Place& place);

 private:
  /// Either may be missing. `user` is the template.
  [[nodiscard]] std::optional<Operation> merge(const WrittenOperation* own,
                                               const WrittenOperation* inherited, const Item& user,
                                               const Place& place);
  [[nodiscard]] Map merge_inputs(const Item& given, const WrittenOperation* inherited,
                                 const Place& place);

  const DataTypes& data_types_;
  Implementations& implementations_;
  Calls& calls_;
  std::deque<WrittenOperation> operations_;
};

}  // namespace tutti::cloudify
