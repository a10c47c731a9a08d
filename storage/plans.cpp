#include "storage/plans.hpp"

#include <algorithm>
#include <utility>

#include "core/json.hpp"
#include "engine/model/plan_codec.hpp"

namespace tutti {
namespace {

/// Of JSON; a decoded plan takes about five times as much. The newest is kept whatever its size.
constexpr std::size_t room_for_recent = 512 << 10;

}  // namespace

std::string Plans::encode(const Shared& plan, const NodeSink& store_node) {
  std::size_t size = 0;
  bool lossless = true;
  const auto json_of = [&](const Value& value) {
    std::string json = stored_json(value);
    size += json.size();
    lossless = lossless && is_lossless(json);
    return json;
  };
  std::string outline = cipher_.seal(json_of(encode_outline(*plan)));
  for (const auto& [name, node] : plan->nodes) store_node(json_of(tutti::encode(node)));
  // Otherwise it would mean one thing now, and another after a restart.
  if (lossless) remember(outline, plan, size);
  return outline;
}

Plans::Shared Plans::decode(std::string_view outline,
                            const std::function<void(const NodeSink&)>& read_nodes) {
  if (Shared known = recall(outline)) return known;
  const auto plan = std::make_shared<Plan>(decode_plan(cipher_.open_value(outline)));
  std::size_t size = outline.size();
  read_nodes([&](std::string_view json) {
    Node node = decode_node(parse_json(json));
    std::string name = node.name;
    plan->nodes.set(std::move(name), std::move(node));
    size += json.size();
  });
  remember(outline, plan, size);
  return plan;
}

void Plans::drop_recent() {
  const std::lock_guard lock{mutex_};
  recent_.clear();
  sweep();
}

Plans::Shared Plans::recall(std::string_view outline) {
  std::list<Recent> dropped;
  const std::lock_guard lock{mutex_};
  const auto known = known_.find(Cipher::nonce_of(outline));
  Shared plan = known != known_.end() ? known->second.plan.lock() : nullptr;
  if (plan) dropped = keep(plan, known->second.size);
  return plan;
}

void Plans::remember(std::string_view outline, const Shared& plan, std::size_t size) {
  std::list<Recent> dropped;
  const std::lock_guard lock{mutex_};
  if (known_.size() >= sweep_at_) sweep();
  known_.insert_or_assign(std::string{Cipher::nonce_of(outline)}, Known{plan, size});
  dropped = keep(plan, size);
}

void Plans::sweep() {
  std::erase_if(known_, [](const auto& entry) { return entry.second.plan.expired(); });
  sweep_at_ = 2 * known_.size();
}

/// Returns those that make way, to be freed once the lock is.
std::list<Plans::Recent> Plans::keep(const Shared& plan, std::size_t size) {
  std::erase_if(recent_, [&](const Recent& recent) { return recent.plan == plan; });
  std::size_t total = size;
  const auto first_too_many = std::ranges::find_if(
      recent_, [&](const Recent& recent) { return (total += recent.size) > room_for_recent; });
  std::list<Recent> dropped;
  dropped.splice(dropped.end(), recent_, first_too_many, recent_.end());
  recent_.push_front({plan, size});
  return dropped;
}

}  // namespace tutti
