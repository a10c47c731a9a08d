#pragma once

#include <cstddef>
#include <deque>

#include "engine/cloudify/schema.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// A blueprint's data types, and the reader of every declaration that may name one. It owns the
/// properties that schemas point to.
class DataTypes {
 public:
  explicit DataTypes(const Section& section);
  DataTypes(const DataTypes&) = delete;
  DataTypes& operator=(const DataTypes&) = delete;

  /// The properties declared in `written`, added to those of the parent, which they may replace.
  [[nodiscard]] Schema read_schema(const Item& written, Schema parent = {});

  /// What every declaration has: `type`, `required` and `description`.
  [[nodiscard]] Property read_declaration(const Item& written) const;

  /// As Plan::data_types.
  [[nodiscard]] OrderedMap<Parameters> to_parameters() const;

 private:
  struct DataType {
    Schema schema;
    std::size_t depth = 0;  ///< Of the data types inside it, from 1; 0 until it is read.
  };

  void read_type(const Item& written, Property& property) const;
  [[nodiscard]] const Property& read_property(const Item& written, const Property* replaced);
  [[nodiscard]] std::size_t depth_of(const Schema& schema, const Item& written) const;

  OrderedMap<DataType> types_;
  OrderedMap<bool> type_names_;  ///< Built-in ones too.
  std::deque<Property> properties_;
};

[[nodiscard]] const Strings& built_in_types();

}  // namespace tutti::cloudify
