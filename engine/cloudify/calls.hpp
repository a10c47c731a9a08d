#pragma once

#include <string>
#include <vector>

#include "core/value.hpp"
#include "engine/cloudify/sections.hpp"
#include "engine/functions/check.hpp"
#include "engine/model/plan.hpp"

namespace tutti::cloudify {

/// The function calls met while a blueprint is read. They can name any part of it, so they are
/// checked once the plan is whole.
class Calls {
 public:
  /// `value` stands at `written`, or what it lacks there comes from the type's `default_value`.
  void add(const Value& value, const Place& place, const Item& written,
           const Item& default_value = {});

  /// An error has left the node with only some of its properties.
  void distrust(const std::string& node) { incomplete_nodes_.push_back(node); }

  /// Also warns of the inputs that nothing uses.
  void check(const Plan& plan, const Section& inputs) const;

 private:
  struct Use {
    Value value;
    Place place;
    Item written;
    Item default_value;
  };

  static void report(const Use& use, const Problem& problem);

  std::vector<Use> uses_;

  Strings incomplete_nodes_;
};

}  // namespace tutti::cloudify
