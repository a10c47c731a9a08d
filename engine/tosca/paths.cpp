#include "engine/tosca/paths.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/reading/limits.hpp"
#include "engine/tosca/interfaces.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

/// Where a path has arrived. With no `features`, nothing is known of it.
struct Stop {
  enum class Kind { node, relationship, capability };

  Kind kind = Kind::node;
  const Features* features = nullptr;
  std::string label;
  const NodeTemplate* node = nullptr;
  const Link* link = nullptr;
};

Stop at_node(const NodeTemplate* node) {
  if (node == nullptr || !node->is_complete()) return {};
  return {Stop::Kind::node, &node->type->features, fmt::format("node '{}'", node->node.name), node};
}

Stop at_link(const Link* link) {
  const bool known = link != nullptr && link->type != nullptr;
  return {Stop::Kind::relationship, known ? &link->type->features : nullptr,
          known ? fmt::format("relationship '{}'", link->type->name) : "", nullptr, link};
}

Stop at_capability(const NodeTemplate* node, std::string_view name) {
  const CapabilityDefinition* capability =
      node != nullptr && node->type != nullptr ? node->type->capabilities.find(name) : nullptr;
  if (capability == nullptr) return {.kind = Stop::Kind::capability};
  return {Stop::Kind::capability, &capability->features,
          fmt::format("capability '{}' of node '{}'", name, node->node.name)};
}

const Link* link_of(const NodeTemplate& node, std::string_view name) {
  const auto found = std::find_if(node.links.begin(), node.links.end(),
                                  [&](const Link* link) { return link->name == name; });
  return found != node.links.end() ? *found : nullptr;
}

/// Follows the arguments of one call.
class PathCheck {
 public:
  PathCheck(std::string_view function, Steps steps, const Scope& scope, const Service& service,
            const Context& context)
      : function_{function}, rest_{steps}, scope_{scope}, service_{service}, context_{context} {}

  void check() {
    if (rest_.size() < 2) return;
    if (word_of(rest_.front()) == "HOST") return check_on_hosts();
    std::optional<Stop> stop = start();
    while (stop && rest_.size() > 1) {
      const std::size_t before = rest_.size();
      stop = step(*stop);
      if (rest_.size() == before) break;
    }
    if (stop) check_end(*stop);
  }

 private:
  Item take() {
    const Item item = rest_.front();
    rest_ = rest_.subspan(1);
    return item;
  }

  bool take_if(std::string_view keyword) {
    const bool found = rest_.size() > 1 && word_of(rest_.front()) == keyword;
    if (found) take();
    return found;
  }

  /// True if it is surely the first that is meant.
  bool take_index() {
    const Item& next = rest_.front();
    if (rest_.size() < 2 ||
        !(next.kind() == Value::Kind::integer || word_of(next) == "ALL" || as_written_call(next)))
      return true;
    return take().node()->scalar == 0;
  }

  std::optional<Stop> start() {
    const Item first = take();
    const std::string name = word_of(first);
    if (name.empty() || (scope_.self_varies && is_among(name, {"SELF", "SOURCE", "TARGET"})))
      return std::nullopt;
    if (name == "SELF") {
      if (scope_.node == nullptr) first.error("SELF can be used only in a node or a relationship");
      return scope_.link != nullptr ? at_link(scope_.link) : at_node(scope_.node);
    }
    if (name == "SOURCE" || name == "TARGET") {
      if (scope_.link == nullptr) {
        first.error(fmt::format("{} can be used only in a relationship", name));
        return std::nullopt;
      }
      if (is_2(first))
        first.tolerate("path of 1.x",
                       fmt::format("a path of TOSCA 2.0 does not begin with {}", name),
                       fmt::format("write [SELF, {}, ...]", name));
      return at_node(name == "SOURCE" ? scope_.link->source : scope_.link->target);
    }
    if (const NodeTemplate* node = service_.nodes.find(name)) {
      take_index();
      return at_node(node);
    }
    if (const RelationshipTemplate* relationship = service_.relationships.find(name))
      return Stop{Stop::Kind::relationship,
                  relationship->type != nullptr ? &relationship->type->features : nullptr,
                  fmt::format("relationship '{}'", name)};
    if (const Features* features = service_.constants.find(name))
      return Stop{Stop::Kind::capability, features, fmt::format("'{}'", name)};
    first.unknown("node", name, service_.nodes);
    return std::nullopt;
  }

  std::optional<Stop> step(const Stop& stop) {
    if (stop.kind == Stop::Kind::capability)
      return take_if("RELATIONSHIP") ? std::nullopt : std::optional{stop};
    if (stop.kind == Stop::Kind::relationship) {
      static const Link unknown;
      const Link& link = stop.link != nullptr ? *stop.link : unknown;
      if (take_if("SOURCE")) return at_node(link.source);
      if (take_if("TARGET")) return at_node(link.target);
      return take_if("CAPABILITY") ? at_capability(link.target, link.capability) : stop;
    }
    if (stop.node == nullptr) return std::nullopt;
    const bool to_capability = take_if("CAPABILITY");
    if (!to_capability && !take_if("RELATIONSHIP")) return stop;
    const Item written = take();
    const std::string name = word_of(written);
    const Type& type = *stop.node->type;
    if (name.empty()) return std::nullopt;
    if (to_capability ? !type.capabilities.contains(name)
                      : !type.requirements.contains(name) && link_of(*stop.node, name) == nullptr) {
      written.unknown(to_capability ? "capability" : "requirement", name,
                      to_capability ? type.capabilities.keys() : type.requirements.keys());
      return std::nullopt;
    }
    if (rest_.empty()) {
      written.error(fmt::format("the path ends at '{}', and names nothing of it", name));
      return std::nullopt;
    }
    if (to_capability) return at_capability(stop.node, name);
    return at_link(take_index() ? link_of(*stop.node, name) : nullptr);
  }

  [[nodiscard]] const Definition* member(const Stop& stop, const Item& written) const {
    const std::string name = word_of(written);
    const Definition* attribute =
        function_ == "get_attribute" ? stop.features->attributes.find(name) : nullptr;
    return attribute != nullptr ? attribute : stop.features->properties.find(name);
  }

  /// What a name after a node can mean in 1.x: its capability, or what its requirement leads to.
  [[nodiscard]] std::vector<Stop> meanings(const NodeTemplate& node,
                                           const std::string& name) const {
    std::vector<Stop> stops;
    if (node.type->capabilities.contains(name)) stops.push_back(at_capability(&node, name));
    const Link* link = link_of(node, name);
    if (link == nullptr && node.type->requirements.contains(name)) stops.emplace_back();
    if (link == nullptr) return stops;
    stops.push_back(at_node(link->target));
    if (!link->capability.empty()) stops.push_back(at_capability(link->target, link->capability));
    if (link->type != nullptr) stops.push_back(at_link(link));
    return stops;
  }

  /// True if the rest of the path names something of `stop`, or may.
  [[nodiscard]] bool finds(const Stop& stop, Steps rest) const {
    if (stop.features == nullptr || !stop.features->complete || as_written_call(rest.front()))
      return true;
    if (function_ == "get_artifact")
      return stop.node == nullptr || stop.node->node.artifacts.contains(word_of(rest.front()));
    if (stop.node != nullptr && rest.size() > 1) {
      for (const Stop& inner : meanings(*stop.node, word_of(rest.front()))) {
        if (!finds({inner.kind, inner.features}, rest.subspan(1))) continue;
        if (is_2(rest.front()))
          rest.front().tolerate(
              "path of 1.x",
              fmt::format("a path of TOSCA 2.0 reaches '{}' through CAPABILITY or RELATIONSHIP",
                          word_of(rest.front())));
        return true;
      }
    }
    const Definition* definition = member(stop, rest.front());
    if (definition != nullptr) check_keys_into(&definition->schema, rest.subspan(1), context_.plan);
    return definition != nullptr;
  }

  void check_operation(const Stop& stop) const {
    const Interfaces* interfaces = stop.node != nullptr   ? &*stop.node->interfaces
                                   : stop.link != nullptr ? &*stop.link->interfaces
                                                          : nullptr;
    if (interfaces == nullptr || rest_.size() < 2 || word_of(rest_[0]).empty() ||
        word_of(rest_[1]).empty())
      return;
    const std::optional<std::string> name =
        find_interface(*interfaces, word_of(rest_[0]), rest_[0], context_);
    if (!name) return rest_[0].unknown("interface", word_of(rest_[0]), *interfaces);
    const auto& operations = interfaces->at(*name).operations;
    if (!operations.contains(word_of(rest_[1])))
      rest_[1].unknown("operation", word_of(rest_[1]), operations);
  }

  void check_end(Stop stop) {
    if (function_ == "get_operation_output") return check_operation(stop);
    if (finds(stop, rest_)) return;
    if (function_ == "get_artifact")
      return rest_.front().unknown("artifact", word_of(rest_.front()), stop.node->node.artifacts);
    if (stop.node != nullptr && rest_.size() > 1) {
      const std::vector<Stop> inner = meanings(*stop.node, word_of(rest_.front()));
      if (!inner.empty()) {
        stop = inner.front();
        take();
      }
    }
    const bool attribute = function_ == "get_attribute";
    const std::string name = scalar_text(rest_.front()).value_or("");
    Strings known = stop.features->properties.keys();
    for (const auto& entry : attribute ? stop.features->attributes : Definitions{})
      known.push_back(entry.first);
    const std::string message =
        fmt::format("{} has no {} '{}'", stop.label, attribute ? "attribute" : "property", name);
    const std::string hint = stop.features->attributes.contains(name)
                                 ? "it is an attribute: use get_attribute"
                                 : did_you_mean(name, known);
    // An executor may record more than its types declare.
    const bool native =
        attribute && stop.node != nullptr &&
        std::any_of(stop.node->node.operations.begin(), stop.node->node.operations.end(),
                    [](const auto& entry) { return !entry.second.task.empty(); });
    if (native) return rest_.front().tolerate("attribute " + name, message, hint);
    rest_.front().error(message, hint);
  }

  /// HOST is the nearest node below that has what is asked for.
  void check_on_hosts() {
    const Item first = take();
    if (scope_.self_varies) return;
    if (is_2(first))
      return first.error("TOSCA 2.0 has no HOST", "write [SELF, RELATIONSHIP, host, TARGET, ...]");
    if (scope_.node == nullptr)
      return first.error("HOST can be used only in a node or a relationship");
    const NodeTemplate* node = scope_.node;
    for (std::size_t depth = 0; depth < reading::max_depth; ++depth) {
      if (!node->is_complete()) return;
      const auto below = std::find_if(node->links.begin(), node->links.end(), [](const Link* link) {
        return link->type != nullptr &&
               contains(link->type->hierarchy(), "tosca.relationships.HostedOn");
      });
      if (below == node->links.end()) break;
      node = (*below)->target;
      if (function_ == "get_operation_output" || finds(at_node(node), rest_)) return;
    }
    if (node == scope_.node)
      return first.error(fmt::format("node '{}' has no host", node->node.name));
    rest_.front().error(fmt::format("no host of node '{}' has '{}'", scope_.node->node.name,
                                    word_of(rest_.front())));
  }

  std::string_view function_;
  Steps rest_;
  const Scope& scope_;
  const Service& service_;
  const Context& context_;
};

}  // namespace

std::string word_of(const Item& item) {
  return item.is_string() && !as_written_call(item) ? item.node()->scalar.as_string() : "";
}

void check_keys_into(const ValueSchema* schema, Steps keys, const Plan& plan) {
  for (const Item& key : keys) {
    if (schema == nullptr || as_written_call(key)) return;
    const Shape shape{*schema, plan};
    const std::string name = scalar_text(key).value_or("");
    if (shape.fields != nullptr && !shape.fields->contains(name))
      return key.unknown("field", name, *shape.fields);
    if (shape.base == "list" && name.find_first_not_of("0123456789") != std::string::npos)
      return key.error(fmt::format("a list has no key '{}'", name), "give a position, from 0");
    if (!shape.base.empty() && !is_among(shape.base, {"list", "map", "range"}))
      return key.error(fmt::format("a value of type {} has no part '{}'", schema->type, name));
    schema = shape.part(name);
  }
}

void check_path(std::string_view function, Steps steps, const Scope& scope, const Service& service,
                const Context& context) {
  PathCheck{function, steps, scope, service, context}.check();
}

}  // namespace tutti::tosca
