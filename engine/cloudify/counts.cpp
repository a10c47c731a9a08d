#include "engine/cloudify/counts.hpp"

#include <fmt/format.h>

namespace tutti::cloudify {
namespace {

constexpr int unbounded = -1;

/// Null if it is faulty.
Value read_literal(const Item& written, int least) {
  const std::optional<std::int64_t> number = written.integer();
  if (!number || *number >= least) return number;
  written.error(fmt::format("'{}' must be {} or more", written.name(), least));
  return {};
}

void read_number(const Item& written, int least, Value& number, const Place& place, Calls& calls) {
  if (!written) return;
  number = written.value();
  if (is_call(number)) {
    calls.add(number, place, written);
  } else {
    number = read_literal(written, least);
  }
}

/// Only literals can be compared before inputs are bound.
bool exceeds(const Value& number, const Value& bound) {
  return number.is_integer() && bound.is_integer() && bound != unbounded &&
         number.as_integer() > bound.as_integer();
}

void check_bounds(const Item& properties, const InstanceCount& count) {
  const auto refuse = [&](std::string_view low, const Value& low_value, std::string_view high,
                          const Value& high_value) {
    (properties[low] ? properties[low] : properties[high])
        .error(fmt::format("{} ({}) is greater than {} ({})", low, low_value.as_integer(), high,
                           high_value.as_integer()));
  };
  if (exceeds(count.minimum, count.maximum)) {
    refuse("min_instances", count.minimum, "max_instances", count.maximum);
  } else if (exceeds(count.minimum, count.current)) {
    refuse("min_instances", count.minimum, "default_instances", count.current);
  } else if (exceeds(count.current, count.maximum)) {
    refuse("default_instances", count.current, "max_instances", count.maximum);
  }
}

}  // namespace

InstanceCount read_count(const Item& properties, const Place& place, Calls& calls) {
  InstanceCount count;
  properties.expect_keys({"default_instances", "min_instances", "max_instances"});
  read_number(properties["default_instances"], 0, count.current, place, calls);
  read_number(properties["min_instances"], 0, count.minimum, place, calls);
  const Item maximum = properties["max_instances"];
  if (!maximum.is_string()) {
    if (maximum.value() != unbounded) read_number(maximum, 1, count.maximum, place, calls);
  } else if (maximum.value() != "UNBOUNDED") {
    maximum.error("'max_instances' must be an integer or UNBOUNDED");
  }
  check_bounds(properties, count);
  return count;
}

InstanceCount read_node_count(const Parts& node, const Place& place, Calls& calls) {
  const Item instances = node["instances"];
  const Item capabilities = node["capabilities"];
  if (!instances && !capabilities) return {};
  capabilities.since(3, "a node's 'capabilities'").expect_keys({"scalable"});
  capabilities["scalable"].expect_keys({"properties"});
  InstanceCount count = read_count(capabilities["scalable"]["properties"], place, calls);
  if (!instances || !instances.expect_keys({"deploy"})) return count;
  if (capabilities) {
    instances.error("a node cannot have both 'instances' and 'capabilities'",
                    "move the count to default_instances");
  } else if (const Item deploy = instances.required("deploy"); is_call(deploy.value())) {
    deploy.error("'deploy' cannot be a function call",
                 "capabilities.scalable.properties.default_instances can");
  } else {
    count.current = read_literal(deploy, 0);
  }
  return count;
}

}  // namespace tutti::cloudify
