#pragma once

#include <deque>
#include <vector>

#include "core/ordered_map.hpp"
#include "engine/cloudify/dsl.hpp"

namespace tutti::cloudify {

/// Definitions by their names in the whole blueprint.
using Section = OrderedMap<Item>;

/// A definition that several files may each give a part of.
struct Parts {
  std::vector<Item> all;

  /// From the first part that has the key.
  [[nodiscard]] Item operator[](std::string_view key) const;
  [[nodiscard]] Item required(std::string_view key) const;
};

/// A blueprint's files, merged.
struct Sections {
  Item description;
  Item metadata;
  Item deployment_settings;

  Section inputs;
  Section plugins;
  Section data_types;
  Section node_types;
  Section relationships;
  Section policy_types;
  Section policy_triggers;
  Section groups;
  Section policies;
  Section outputs;
  Section capabilities;
  Section labels;
  Section blueprint_labels;
  Section resource_tags;

  OrderedMap<Parts> node_templates;
  OrderedMap<Parts> workflows;
};

[[nodiscard]] Sections merge_sections(const std::deque<Unit>& units);

}  // namespace tutti::cloudify
