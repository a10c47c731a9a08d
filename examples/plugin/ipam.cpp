#include "ipam.hpp"

#include <array>
#include <cstdint>

#include <arpa/inet.h>

#include "ipam_type_library.hpp"

namespace {

using tutti::InstanceContext;
using tutti::OperationContext;
using tutti::Outcome;

std::uint32_t parse_address(const std::string& text) {
  in_addr address{};
  if (inet_pton(AF_INET, text.c_str(), &address) != 1) {
    throw tutti::invalid("'" + text + "' is not an IPv4 address");
  }
  return ntohl(address.s_addr);
}

std::string format_address(std::uint32_t number) {
  const in_addr address{htonl(number)};
  std::array<char, INET_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET, &address, text.data(), text.size());
}

InstanceContext& pool_of(InstanceContext& address) {
  for (const InstanceContext::Related& related : address.relationships()) {
    if (related.type == "ipam.relationships.leased_from") return *related.target;
  }
  throw tutti::invalid("an address needs a relationship of type ipam.relationships.leased_from");
}

/// The pool's runtime property `leases` maps each address in use to the id of its holder.
std::optional<std::string> address_held_by(const std::string& holder, InstanceContext& pool) {
  const tutti::Value& leases = pool.runtime_properties().get("leases");
  if (leases.is_null()) return std::nullopt;
  for (const auto& [address, id] : leases.as_map()) {
    if (id == holder) return address;
  }
  return std::nullopt;
}

std::optional<std::string> free_address(InstanceContext& pool) {
  const tutti::Value& leases = pool.runtime_properties().get("leases");
  const std::uint64_t first = parse_address(pool.properties().at("first").as_string());
  const std::uint64_t last = parse_address(pool.properties().at("last").as_string());
  for (std::uint64_t number = first; number <= last; ++number) {
    std::string address = format_address(static_cast<std::uint32_t>(number));
    if (leases.find(address) == nullptr) return address;
  }
  return std::nullopt;
}

Outcome lease(OperationContext& context) {
  InstanceContext& instance = context.instance();
  InstanceContext& pool = pool_of(instance);

  // Addresses are created in parallel: read the leases only once no one else can change them.
  const auto lock = context.lock("ipam " + pool.id());
  pool.refresh();

  // An attempt may run again after a crash, so look for what an earlier one did.
  std::optional<std::string> address = address_held_by(instance.id(), pool);
  if (!address) address = free_address(pool);
  if (!address) return Outcome::retry("the pool '" + pool.node().name + "' has no free address");

  pool.change_runtime_property({"leases", *address}, instance.id());
  instance.change_runtime_property({"address"}, *address);
  context.checkpoint();  // The next holder of the lock must see this lease.
  context.log(tutti::LogLevel::info, "leased " + *address);
  return Outcome::done();
}

Outcome release(OperationContext& context) {
  InstanceContext& instance = context.instance();
  InstanceContext& pool = pool_of(instance);
  if (const std::optional<std::string> address = address_held_by(instance.id(), pool)) {
    pool.change_runtime_property({"leases", *address}, std::nullopt);
  }
  instance.change_runtime_property({"address"}, std::nullopt);
  return Outcome::done();
}

}  // namespace

tutti::Plugin ipam_plugin() {
  return {.name = "ipam",
          .type_library = ipam_type_library,
          .executors = {{"ipam.address.lease", lease}, {"ipam.address.release", release}}};
}

TUTTI_PLUGIN(ipam_plugin)
