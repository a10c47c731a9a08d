// The test kit works with any test framework. This file needs none: it uses assert.
#undef NDEBUG
#include "ipam.hpp"

#include <cassert>

#include <plugins/sdk/test_kit.hpp>

namespace {

using tutti::Map;
using tutti::Outcome;

/// An address in a pool of two.
struct Fixture {
  Fixture() {
    pool.set_properties({{"first", "10.0.0.255"}, {"last", "10.0.1.0"}});
    context.instance().add_relationship("ipam.relationships.leased_from", pool);
  }

  Outcome run(const std::string& task) { return context.run(ipam_plugin(), task); }
  const tutti::Value& address() { return context.instance().runtime_properties().get("address"); }

  tutti::TestContext context;
  tutti::TestInstance& pool = context.add_instance("pool", "ipam.nodes.Pool");
};

void leases_the_first_free_address_and_gives_it_back() {
  Fixture test;
  const Map others{{"10.0.0.255", "other"}};
  test.pool.set_runtime_properties({{"leases", others}});

  assert(test.run("ipam.address.lease").kind == Outcome::Kind::done);
  assert(test.address() == "10.0.1.0");
  assert(test.context.checkpoints().size() == 1);
  assert(test.context.log_text() == "leased 10.0.1.0\n");

  assert(test.run("ipam.address.release").kind == Outcome::Kind::done);
  assert(test.address().is_null());
  assert(test.pool.runtime_properties().at("leases") == others);
}

void a_second_attempt_takes_no_second_address() {
  Fixture test;
  test.run("ipam.address.lease");
  test.run("ipam.address.lease");
  assert(test.pool.runtime_properties().at("leases").as_map().size() == 1);
}

void a_full_pool_asks_for_a_retry() {
  Fixture test;
  test.pool.set_runtime_properties({{"leases", Map{{"10.0.0.255", "a"}, {"10.0.1.0", "b"}}}});
  assert(test.run("ipam.address.lease").kind == Outcome::Kind::retry);
}

void an_exception_is_a_failure() {
  Fixture test;
  test.pool.set_properties({{"first", "10.0.0.256"}, {"last", "10.0.1.0"}});
  const Outcome outcome = test.run("ipam.address.lease");
  assert(outcome.kind == Outcome::Kind::failed);
  assert(outcome.message == "'10.0.0.256' is not an IPv4 address");
}

}  // namespace

int main() {
  leases_the_first_free_address_and_gives_it_back();
  a_second_attempt_takes_no_second_address();
  a_full_pool_asks_for_a_retry();
  an_exception_is_a_failure();
}
