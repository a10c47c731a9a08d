#pragma once

#include <optional>
#include <string>

#include "plugins/common/cloud/attempt.hpp"

namespace tutti::cloud {

/// One thing in a cloud, for one node instance. A subclass says how to make, find and delete it;
/// the functions below put those calls in the order that survives a kill or a lost reply. An
/// "object" is whatever the cloud says about the thing, in a form of the subclass's choosing.
class Resource {
 public:
  virtual ~Resource() = default;

  /// "network 'web'", for messages.
  [[nodiscard]] virtual std::string name() = 0;

  /// Reads the object that the runtime properties name; nothing if they name none, or it is gone.
  [[nodiscard]] virtual std::optional<Value> read() = 0;
  /// Sets the runtime properties. It may be called again, with a newer object.
  virtual void record(const Value& object, bool adopted) = 0;
  /// Erases them.
  virtual void forget() = 0;

  /// Asks for the thing, with `mark`, a UUID, somewhere on it. Throws Error if that is refused.
  /// It must make its calls through `cloud::send`, which knows whether any had an effect.
  [[nodiscard]] virtual Value send_create(const std::string& mark) = 0;
  /// The objects that bear `mark`.
  [[nodiscard]] virtual List find_marked(const std::string& mark) = 0;
  /// Asks for its deletion, unless the object shows that to be under way. Gone already is success;
  /// while something still uses it, wait.
  virtual void send_delete(const Value& object) = 0;

  /// Throws Error for an object that will never be ready.
  [[nodiscard]] virtual bool is_ready(const Value& /*object*/) { return true; }

  enum class Adoption { never, if_present, always };
  [[nodiscard]] virtual Adoption adoption() { return Adoption::never; }
  /// The existing object that the blueprint names. Throws Error if several match.
  [[nodiscard]] virtual std::optional<Value> find_existing() { return std::nullopt; }

  [[nodiscard]] virtual Pace pace() { return {}; }

  /// How long a request that got no reply may take to show in `find_marked`. It is not sent again
  /// sooner. Zero will do where the cloud itself refuses a second one.
  [[nodiscard]] virtual Duration settling_time() { return std::chrono::seconds{5}; }

  /// The runtime property that holds the mark, and whether the thing was adopted. An instance with
  /// several resources needs one for each.
  [[nodiscard]] virtual std::string ledger_property() { return "_resource"; }
  /// The instance that has that property. Null is the one that the operation runs on.
  [[nodiscard]] virtual InstanceContext* owner() { return nullptr; }
};

/// Adopts or makes the thing and records it, unless that has been done; it may not be ready yet.
Value obtain(Attempt& attempt, Resource& resource);

/// The same, and then waits until it is ready, unless it was adopted.
Value create(Attempt& attempt, Resource& resource);

/// Waits until the recorded thing is ready. Throws Error if it is gone.
Value await_ready(Attempt& attempt, Resource& resource);

/// Deletes the thing unless it was adopted, with whatever an unfinished create left, waits until
/// all that is gone, and forgets it.
void destroy(Attempt& attempt, Resource& resource);

/// Whether the thing belongs to somebody else.
[[nodiscard]] bool is_adopted(InstanceContext& instance, Resource& resource);

/// For `check_status`: the object, or an Error that says it is gone or not ready.
Value check(Resource& resource);

}  // namespace tutti::cloud
