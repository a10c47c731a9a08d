#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/gcp/instances.hpp"
#include "plugins/gcp/names.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"

namespace tutti::gcp {
namespace {

/// On a machine, from each tag that we gave it to the ids of the groups that need it.
constexpr const char* given_tags = "gcp_tags";
constexpr std::string_view open_to_all = "is required, or Google would let in the whole internet";

void add_new(Strings& set, const Strings& items) {
  for (const std::string& item : items) {
    if (!contains(set, item)) set.push_back(item);
  }
}

Strings tags_in(const Options& options, std::string_view key) {
  Strings tags = options.texts(key);
  std::ranges::transform(tags, tags.begin(), normal_name);
  return tags;
}

Map traffic(const std::string& protocol, const Strings& ports) {
  Map allowed{{"IPProtocol", protocol}};
  if (!ports.empty()) allowed.set("ports", ports);
  return allowed;
}

std::string firewall_name(Step& step, const std::string& own_part) {
  return fmt::format("{}-{}", last_part(step.config().network), own_part);
}

Map firewall_body(Step& step, const Options& rule) {
  if (rule["direction"] != "EGRESS" && !rule.has("denied") && !rule.has("sourceRanges") &&
      !rule.has("sourceTags") && !rule.has("sourceServiceAccounts")) {
    rule.refuse("sourceRanges", fmt::format("or sourceTags {}", open_to_all));
  }
  Map body = rule.all();
  for (const char* verdict : {"allowed", "denied"}) {
    List entries;
    for (const Options& entry : rule.blocks(verdict)) {
      entry.allow_only({"IPProtocol", "ports"});
      entries.emplace_back(traffic(entry.required("IPProtocol"), entry.texts("ports")));
    }
    if (!entries.empty()) body.set(verdict, entries);
  }
  body.set("network", step.config().network);
  return body;
}

/// Lets every source send any of the traffic to every target.
struct Firewall {
  List allowed;
  Strings ranges;
  Strings source_tags;
  Strings target_tags;
};

/// {ip_protocol, port, cidr_ip, source_tags, target_tags}
Firewall read_rule(const Options& rule) {
  return {{traffic(rule.required("ip_protocol"), rule.texts("port"))},
          rule.texts("cidr_ip"),
          tags_in(rule, "source_tags"),
          tags_in(rule, "target_tags")};
}

/// {allowed: {PROTOCOL: PORTS}, sources, target_tags}, as later releases of the plugin have it.
Firewall read_later_rule(const Options& rule, const std::string& group) {
  Firewall firewall{.target_tags = tags_in(rule, "target_tags")};
  const Options ports = rule.block("allowed");
  for (const std::string& protocol : rule["allowed"].as_map().keys()) {
    firewall.allowed.emplace_back(traffic(protocol, ports.texts(protocol)));
  }
  for (const std::string& source : rule.texts("sources")) {
    if (source.find_first_of(".:") != std::string::npos) {
      firewall.ranges.push_back(source);
    } else {
      firewall.source_tags.push_back(normal_name(source));
    }
  }
  if (firewall.target_tags.empty()) firewall.target_tags = {group};
  return firewall;
}

bool has_source(const Firewall& firewall) {
  return !firewall.ranges.empty() || !firewall.source_tags.empty();
}

void merge(Step& step, Firewall& merged, const Firewall& rule) {
  if (has_source(merged) &&
      (merged.ranges != rule.ranges || merged.source_tags != rule.source_tags)) {
    step.attempt.warn(
        "the rules make one firewall, so each of their sources reaches all of their ports");
  }
  merged.allowed.push_back(rule.allowed.front());
  add_new(merged.ranges, rule.ranges);
  add_new(merged.source_tags, rule.source_tags);
  add_new(merged.target_tags, rule.target_tags);
}

std::vector<Firewall> read_rules(Step& step, const std::string& group) {
  std::vector<Firewall> firewalls;
  Firewall merged;
  for (const Options& rule : step.inputs.blocks("rules")) {
    if (rule.has("allowed")) {
      rule.allow_only({"allowed", "sources", "target_tags"});
      if (!rule.has("sources")) rule.refuse("sources", open_to_all);
      firewalls.push_back(read_later_rule(rule, group));
      continue;
    }
    rule.allow_only({"ip_protocol", "port", "cidr_ip", "source_tags", "target_tags"});
    const Firewall one = read_rule(rule);
    if (!has_source(one)) rule.refuse("cidr_ip", fmt::format("or source_tags {}", open_to_all));
    merge(step, merged, one);
  }
  if (!merged.allowed.empty()) {
    if (merged.target_tags.empty()) {
      step.attempt.warn("no rule has target_tags, so they hold for every instance in the network");
    }
    firewalls.insert(firewalls.begin(), merged);
  }
  if (firewalls.empty()) step.inputs.refuse("rules", "must not be empty");
  return firewalls;
}

Map group_body(Step& step, const Firewall& firewall) {
  return Options{Map{{"network", step.config().network},
                     {"allowed", firewall.allowed},
                     {"sourceRanges", firewall.ranges},
                     {"sourceTags", firewall.source_tags},
                     {"targetTags", firewall.target_tags}}}
      .all();
}

void set_tags(Step& step, const Value& instance, const Strings& tags) {
  if (tags == Options{instance["tags"]}.texts("items")) return;
  step.compute().call(instance_path(step), "setTags",
                      Map{{"items", tags}, {"fingerprint", instance["tags"]["fingerprint"]}});
}

}  // namespace

void create_firewall(Step& step) {
  const Options rule = step.inputs.block("firewall_rule");
  provide(step, {.collection = step.global("firewalls"),
                 .name = firewall_name(step, rule.text("name", step.context.instance().id())),
                 .body = [&] { return firewall_body(step, rule); }});
}

void create_security_group(Step& step) {
  InstanceContext& instance = step.context.instance();
  const std::string name = name_for(step, firewall_name(step, instance.id()));
  const std::vector<Firewall> firewalls =
      is_external(instance) ? std::vector<Firewall>(1) : read_rules(step, name);
  Strings source_tags;
  Strings target_tags;
  for (std::size_t index = 0; index < firewalls.size(); ++index) {
    const Value made = provide(
        step,
        {.collection = step.global("firewalls"),
         .name = index == 0 ? name
                            : firewall_name(step, fmt::format("{}-{}", index + 1, instance.id())),
         .body = [&] { return group_body(step, firewalls[index]); },
         .is_secondary = index > 0});
    add_new(source_tags, Options{made}.texts("sourceTags"));
    add_new(target_tags, Options{made}.texts("targetTags"));
  }
  // An adopted group's rules may name tags as well.
  for (const Options& rule : step.inputs.blocks("rules")) {
    add_new(source_tags, tags_in(rule, "source_tags"));
    add_new(target_tags, tags_in(rule, "target_tags"));
  }
  instance.change_runtime_property({"sourceTags"}, source_tags);
  instance.change_runtime_property({"targetTags"}, target_tags);
}

void add_instance_tags(Step& step) {
  if (!step.inputs.has("tag")) return;
  InstanceContext& machine = step.attempt.source();
  const Value instance = step.compute().get(instance_path(step));
  Strings tags = Options{instance["tags"]}.texts("items");
  for (const std::string& tag : tags_in(step.inputs, "tag")) {
    Strings users = state_of(machine).block(given_tags).texts(tag);
    if (contains(tags, tag) && users.empty()) continue;  // It is the machine's own.
    add_new(users, {step.attempt.target().id()});
    machine.change_runtime_property({given_tags, tag}, users);
    add_new(tags, {tag});
  }
  set_tags(step, instance, tags);
}

void remove_instance_tags(Step& step) {
  InstanceContext& machine = step.attempt.source();
  const Options given = state_of(machine).block(given_tags);
  const std::string& group = step.attempt.target().id();
  if (given.all().empty()) return;
  if (const std::optional<Value> instance = find_instance(step)) {
    Strings tags = Options{(*instance)["tags"]}.texts("items");
    std::erase_if(tags, [&](const std::string& tag) { return given.texts(tag) == Strings{group}; });
    set_tags(step, *instance, tags);
  }
  for (const std::string& tag : given.all().keys()) {
    Strings users = given.texts(tag);
    std::erase(users, group);
    machine.change_runtime_property({given_tags, tag},
                                    users.empty() ? std::nullopt : std::optional<Value>{users});
  }
}

}  // namespace tutti::gcp
