// What plugins built for SDK 1 have compiled in. If this file has to change other than by growing,
// so has sdk_major_version.

#include <cstddef>
#include <cstring>

#include "plugins/sdk/plugin.hpp"
#include "tests/support/catch.hpp"

#if defined(__GLIBCXX__) && defined(__x86_64__)

namespace tutti {
namespace {

using Numbers = std::vector<std::size_t>;

/// In the Itanium ABI, a pointer to a virtual function begins with its offset in the table, plus 1.
template <typename Member>
std::size_t slot_of(Member member) {
  std::size_t offset = 0;
  std::memcpy(&offset, &member, sizeof offset);
  return offset / sizeof(void*);
}

template <typename... Members>
bool follow_the_destructors(Members... members) {
  std::size_t next = 2;
  return ((slot_of(members) == next++) && ...);
}

}  // namespace

TEST_CASE("virtual functions keep their places") {
  STATIC_REQUIRE(sdk_major_version == 1);
  using I = InstanceContext;
  CHECK(follow_the_destructors(&I::id, &I::index, &I::node, &I::scaling_groups, &I::host,
                               &I::relationships, &I::properties, &I::runtime_properties,
                               &I::change_runtime_property, &I::refresh));
  using O = OperationContext;
  CHECK(follow_the_destructors(&O::operation, &O::execution, &O::inputs, &O::instance, &O::source,
                               &O::target, &O::checkpoint, &O::log, &O::send_event, &O::hide,
                               &O::resource, &O::work_folder, &O::lock, &O::stop_token));
}

TEST_CASE("types that plugins construct keep their sizes") {
  CHECK(Numbers{sizeof(Value), sizeof(Map), sizeof(Outcome), sizeof(Plugin), sizeof(Error),
                sizeof(InstanceContext::Related), sizeof(TemporaryFolder),
                sizeof(PluginStamp)} == Numbers{40, 32, 112, 80, 56, 96, 40, 36});
}

TEST_CASE("structs that Tutti constructs grow only at the end") {
  CHECK(Numbers{offsetof(OperationInfo, idempotency_key), offsetof(ExecutionInfo, resource_tags),
                offsetof(NodeInfo, number_of_instances)} == Numbers{224, 288, 88});
}

}  // namespace tutti

#endif
