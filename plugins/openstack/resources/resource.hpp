#pragma once

#include <string>

#include "plugins/common/cloud/resource.hpp"
#include "plugins/openstack/resources/collection.hpp"

namespace tutti::openstack {

/// One object that a node instance makes, for `cloud::create` and `cloud::destroy`. This class
/// marks it and finds it again as its Kind says. A subclass gives the fields, keeps the id in
/// runtime properties of its choosing, and adds `name` and, to adopt, `adoption` and
/// `find_existing`.
class Resource : public cloud::Resource {
 public:
  Resource(Client& client, const Kind& kind) : collection{client, kind} {}

  Collection collection;

  /// Empty if none is recorded.
  [[nodiscard]] virtual std::string recorded_id() = 0;
  /// The object to ask for, in the API's terms. Asked only when it is about to be created.
  [[nodiscard]] virtual Map fields() = 0;

  // They set and erase runtime properties, and must not call the cloud.
  virtual void remember(const Value& object, bool adopted) = 0;
  virtual void erase_record() = 0;

  [[nodiscard]] std::optional<Value> read() override { return collection.get(recorded_id()); }
  [[nodiscard]] bool is_ready(const Value& object) override { return collection.is_ready(object); }
  [[nodiscard]] cloud::Pace pace() override { return usual_pace; }

  void record(const Value& object, bool adopted) final;
  void forget() final;
  [[nodiscard]] Value send_create(const std::string& mark) final;
  [[nodiscard]] List find_marked(const std::string& mark) final;
  void send_delete(const Value& object) final { collection.remove(object); }
  [[nodiscard]] Duration settling_time() final;

  static constexpr cloud::Pace usual_pace{.interval = std::chrono::seconds{30}};

 private:
  [[nodiscard]] InstanceContext& keeper();
  /// A runtime property for as long as a create is in doubt: how to look for what it made.
  [[nodiscard]] Value search();
  void save_search(const Value& planned);
  [[nodiscard]] Map plan_search(const Map& fields, const std::string& mark);
};

}  // namespace tutti::openstack
