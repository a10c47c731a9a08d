#include "engine/tosca/assignment.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/tosca/definitions.hpp"
#include "engine/tosca/entity_types.hpp"
#include "engine/tosca/filters.hpp"
#include "engine/tosca/interfaces.hpp"
#include "engine/tosca/matching.hpp"
#include "engine/tosca/templates.hpp"
#include "engine/tosca/values.hpp"

namespace tutti::tosca {
namespace {

class AssignmentReader {
 public:
  AssignmentReader(Service& service, const NodeTemplate& source, const std::string& name,
                   const Item& written, const Context& context)
      : service_{service},
        source_{source},
        written_{written},
        context_{context},
        declared_{source.type->requirements.contains(name)},
        definition_{source.type->requirements.get(name)},
        link_{service.links.emplace_back(Link{.name = name, .source = &source})},
        scope_{.node = &source, .link = &link_},
        wanted_{name,
                source.type,
                definition_.node,
                definition_.capability,
                definition_.capability_name,
                definition_.relationship,
                definition_.filters} {}

  Assignment read() && {
    if (written_.is_map())
      check_keys(written_, {"node", "capability", "relationship", "node_filter"}, {"occurrences"},
                 {"count", "optional", "allocation", "directives"});
    if (!declared_ && source_.is_complete()) check_undeclared();
    relationship_.name = wanted_.name;
    read_target(written_.is_map() ? written_["node"] : written_);
    read_capability(written_["capability"]);
    read_relationship(written_["relationship"]);
    if (written_["node_filter"]) wanted_.filters.push_back(written_["node_filter"]);
    read_count();
    const Type* target = link_.target != nullptr ? link_.target->type : find_candidates();
    if (link_.target != nullptr && target != nullptr) bind_target();
    read_filters(target);
    read_allocation(target);
    return {std::move(open_), &link_};
  }

 private:
  void check_undeclared() const {
    const Strings known = source_.type->requirements.keys();
    if (is_2(written_) || !written_["node"] || !written_["relationship"])
      return written_.key().unknown("requirement", wanted_.name, known);
    written_.key().tolerate(
        "undeclared requirement",
        fmt::format("'{}' does not define the requirement '{}'", source_.type->name, wanted_.name),
        did_you_mean(wanted_.name, known));
  }

  /// Reports an assignment that names a type outside its definition's.
  void narrow(const Type*& wanted, const Type* type, const Item& written) const {
    if (type == nullptr ||
        (wanted != nullptr && wanted->is_a(*type) && type->kind != Kind::relationship))
      return;
    if (wanted != nullptr && !type->is_a(*wanted))
      bend(written, fmt::format("other {}", noun_of(type->kind)),
           fmt::format("'{}' does not derive from '{}', which requirement '{}' is defined with",
                       type->name, wanted->name, wanted_.name));
    wanted = type;
  }

  void read_target(Item written) {
    if (written.is_list()) {
      const std::vector<Item> parts = written.items();
      if (parts.size() != 2 || !is_2(written))
        return written.error(fmt::format("{} must name a node{}", written.subject(),
                                         is_2(written) ? ", or be [NODE, INDEX]" : ""));
      relationship_.target_index = read_count_value(parts[1], context_);
      service_.use(parts[1], scope_);
      written = parts[0];
    }
    const std::optional<std::string> name = written.text();
    if (!name) return;
    place_ = written;
    if ((link_.target = service_.nodes.find(*name)) != nullptr) {
      relationship_.target = *name;
    } else if (relationship_.target_index.is_null() &&
               context_.catalog.lookup(Kind::node, *name, written) != nullptr) {
      narrow(wanted_.node, context_.catalog.find(Kind::node, written), written);
    } else {
      written.unknown("node", *name, service_.nodes);
    }
  }

  /// Whether it could be the name of a capability of the target.
  [[nodiscard]] bool is_capability_name(const std::string& name) const {
    if (link_.target != nullptr)
      return !link_.target->is_complete() || link_.target->type->capabilities.contains(name);
    return context_.catalog.lookup(Kind::capability, name, written_) == nullptr &&
           !contains(name, ".");
  }

  void read_capability(Item written) {
    if (written.is_map() && !is_2(written)) {
      written.tolerate(
          "inline capability",
          "'capability' should be a name; its properties are kept with this requirement");
      check_keys(written, {"type", "properties"});
      for (const Item& item : written["properties"].members()) {
        relationship_.capability_properties.set(std::string{item.name()},
                                                read_value(item, context_));
        service_.use(item, scope_);
      }
      written = written["type"];
    }
    const std::optional<std::string> name = written.text();
    if (!name) return;
    if (is_capability_name(*name)) {
      wanted_.capability_name = *name;
    } else if (link_.target == nullptr || contains(*name, ".") ||
               context_.catalog.lookup(Kind::capability, *name, written) != nullptr) {
      narrow(wanted_.capability, context_.catalog.find(Kind::capability, written), written);
    } else {
      written.unknown("capability", *name, link_.target->type->capabilities);
    }
  }

  /// For a requirement that names no type of relationship, or one that would do nothing.
  [[nodiscard]] const Type* implied_relationship() const {
    const Catalog& catalog = context_.catalog;
    const Item& place = source_.written.own();
    const Type* named = wanted_.relationship;
    // aiorchestra's port is defined with the plain BindsTo, which would attach it to nothing.
    if (named != nullptr && named->name == "tosca.relationships.network.BindsTo" &&
        contains(source_.node.type_hierarchy, "tosca.nodes.openstack.network.port")) {
      if (const Type* bind = catalog.lookup(
              Kind::relationship, "tosca.relationships.openstack.network.port.bind", place))
        return bind;
    }
    if (named != nullptr || is_2(place)) return named;
    const bool hosts = wanted_.capability != nullptr &&
                       contains(wanted_.capability->hierarchy(), "tosca.capabilities.Container");
    return catalog.lookup(Kind::relationship,
                          hosts ? "tosca.relationships.HostedOn" : "tosca.relationships.Root",
                          place);
  }

  void read_relationship(const Item& written) {
    if (written.is_map()) check_keys(written, {"type", "properties", "attributes", "interfaces"});
    const Item named = written.is_map() ? written["type"] : written;
    const std::string name = named.text().value_or("");
    const bool is_type =
        is_2(named) && context_.catalog.lookup(Kind::relationship, name, named) != nullptr;
    const RelationshipTemplate* shared =
        named && !is_type ? service_.relationships.find(name) : nullptr;
    const Type* type =
        shared != nullptr ? shared->type : context_.catalog.find(Kind::relationship, named);
    narrow(wanted_.relationship, type, named);
    if (!named) wanted_.relationship = implied_relationship();
    link_.type = wanted_.relationship;

    const bool inherits = link_.type != nullptr && definition_.relationship != nullptr &&
                          link_.type->is_a(*definition_.relationship);
    Features features =
        refined(link_.type, inherits ? definition_.refinements : std::vector<Item>{}, context_);
    features.complete =
        named ? features.complete && type != nullptr : features.complete || link_.type == nullptr;
    if (shared != nullptr) {
      relationship_.template_name = name;
      assign_layers(features, shared->written, context_);
    }
    if (written.is_map()) assign_layers(features, {{written}}, context_);
    if (const std::string missing = missing_properties(features);
        !missing.empty() && written_ && features.complete)
      bend(written ? written : written_, "relationship properties",
           fmt::format("the relationship of requirement '{}' lacks the required {}", wanted_.name,
                       missing));
    service_.use(features, scope_);

    relationship_.type_hierarchy =
        link_.type != nullptr ? link_.type->hierarchy() : Strings{"tosca.relationships.Root"};
    relationship_.type = relationship_.type_hierarchy.back();
    relationship_.properties = values_of(features.properties);
    relationship_.attributes = values_of(features.attributes);
    relationship_.source_operations = to_operations(*features.interfaces, {}, context_);
    link_.interfaces = std::move(features.interfaces);
  }

  void read_count() {
    if (is_2(written_) || link_.target == nullptr) relationship_.count = 1;
    if (const Item count = written_["count"]) {
      relationship_.count = read_count_value(count, context_);
      service_.use(count, {.node = &source_});
    }
    relationship_.optional = written_["optional"].flag().value_or(false);
    if (const std::optional<Range> range = read_range(written_["occurrences"]);
        range && link_.target == nullptr) {
      relationship_.count = std::max<std::int64_t>(range->least, 1);
      relationship_.optional = range->least == 0;
    }
    for (const Item& item : written_["directives"].items()) {
      if (item.one_of({"internal", "external"}) != "external") internal_ = true;
    }
    internal_ = internal_ || written_["directives"].items().empty();
  }

  void bind_target() {
    const Type& target = *link_.target->type;
    const Fit found = fit(wanted_, target);
    link_.capability = relationship_.capability = found.capability;
    if (!target.features.complete) return;
    const bool lacks_capability = wanted_.names_capability() && found.capability.empty();
    const bool other_type = wanted_.node != nullptr && !target.is_a(*wanted_.node);
    if (!lacks_capability && !other_type && found.objection.empty()) return;
    const std::string start =
        fmt::format("node '{}' does not fit requirement '{}'", relationship_.target, wanted_.name);
    if (lacks_capability || other_type) {
      const std::string hint = "it wants " + wanted_.describe();
      // In 1.x either half will do: the node's type, or its capability.
      const bool half_fits = !declared_ || (wanted_.node != nullptr && !other_type) ||
                             (wanted_.names_capability() && !lacks_capability);
      if (!half_fits) return place_.error(start, hint);
      bend(place_, lacks_capability ? "lacking capability" : "other target", start, hint);
    } else {
      bend(place_, "unwelcome link", fmt::format("{}: {}", start, found.objection));
    }
  }

  /// By which capability a node of `type` could be the target; nothing if it cannot.
  [[nodiscard]] std::optional<std::string> way_to(const Type* type) const {
    if (type == nullptr || (wanted_.node != nullptr && !type->is_a(*wanted_.node)))
      return std::nullopt;
    Fit found = fit(wanted_, *type);
    const auto passes = [&](const Item& filter) { return can_pass(filter, *type, context_); };
    if ((wanted_.names_capability() && found.capability.empty()) || !found.objection.empty() ||
        !std::all_of(wanted_.filters.begin(), wanted_.filters.end(), passes))
      return std::nullopt;
    return std::move(found.capability);
  }

  /// Returns the type of the first, if there is any.
  const Type* find_candidates() {
    open_.wanted = wanted_.describe() + (internal_ ? "" : " outside this deployment");
    if (!internal_) return nullptr;
    const OrderedMap<NodeTemplate>& nodes = service_.nodes;
    std::vector<std::pair<std::size_t, std::string>> found;
    for (const std::vector<std::size_t>& alike : service_.nodes_by_type) {
      const std::optional<std::string> capability = way_to(nodes.entry(alike.front()).second.type);
      if (!capability) continue;
      for (const std::size_t position : alike) {
        if (&nodes.entry(position).second != &source_) found.emplace_back(position, *capability);
      }
    }
    source_.written.own().grow_plan(service_.nodes_by_type.size() / 4 + found.size());
    std::sort(found.begin(), found.end());
    open_.candidates.reserve(found.size());
    for (auto& [position, capability] : found)
      open_.candidates.push_back({nodes.entry(position).first, std::move(capability)});
    return found.empty() ? nullptr : nodes.entry(found.front().first).second.type;
  }

  void read_filters(const Type* target) {
    List clauses;
    for (const Item& filter : wanted_.filters) {
      clauses.push_back(read_node_filter(filter, {"SELF", "TARGET"}, target, context_));
      filter.grow_plan(filter.node()->weight);
      service_.use(filter, scope_);
    }
    relationship_.filter = all_of(std::move(clauses));
  }

  void read_allocation(const Type* target) {
    if (!written_["allocation"]) return;
    const std::string& name =
        open_.candidates.empty() ? link_.capability : open_.candidates.front().capability;
    const Features* capability = target != nullptr && !name.empty()
                                     ? &target->capabilities.at(name).features
                                 : wanted_.capability != nullptr ? &wanted_.capability->features
                                                                 : nullptr;
    for (const Item& item : written_["allocation"].members()) {
      const Definition* property =
          capability != nullptr ? capability->properties.find(item.name()) : nullptr;
      if (property == nullptr && capability != nullptr && capability->complete)
        item.key().unknown("property", item.name(), capability->properties);
      const ValueSchema schema{.type = property != nullptr ? property->schema.type : ""};
      const std::string_view base = Shape{schema, context_.plan}.base;
      if (!schema.type.empty() && !is_among(base, {"integer", "float"}) &&
          !base.starts_with("scalar"))
        item.key().error(fmt::format(
            "'{}' is neither a number nor a scalar, and cannot be allocated", item.name()));
      relationship_.allocation.set(
          std::string{item.name()},
          read_value(item, schema, fmt::format("the allocation of '{}'", item.name()), context_));
      service_.use(item, scope_);
    }
  }

  Service& service_;
  const NodeTemplate& source_;
  Item written_;
  const Context& context_;
  bool declared_;
  const RequirementDefinition& definition_;
  Link& link_;
  Scope scope_;
  Wanted wanted_;
  Item place_ = written_;  ///< Where the target is named.
  bool internal_ = false;  ///< Whether a node of this service may fulfil it.
  OpenRequirement open_;
  Relationship& relationship_ = open_.relationship;
};

}  // namespace

Assignment read_assignment(Service& service, const NodeTemplate& source, const std::string& name,
                           const Item& written, const Context& context) {
  return AssignmentReader{service, source, name, written, context}.read();
}

}  // namespace tutti::tosca
