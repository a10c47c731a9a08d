#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/common/cloud/options.hpp"
#include "plugins/openstack/client/client.hpp"
#include "plugins/openstack/client/fields.hpp"

namespace tutti::aiorchestra {

using namespace openstack;

/// A node instance. Its attributes are its runtime properties. They are apart from its properties,
/// even under the same name: the property `port_id` asks for an existing port, and the attribute
/// tells which port there is.
class Instance {
 public:
  explicit Instance(InstanceContext& instance) : context{instance} {}

  InstanceContext& context;

  [[nodiscard]] const std::string& name() const { return context.node().name; }
  [[nodiscard]] cloud::Options properties() const { return cloud::Options{context.properties()}; }

  /// Null if it is unset.
  [[nodiscard]] Value get(std::string_view attribute) const;
  /// An Error if it is unset, since whatever sets it has then not run.
  [[nodiscard]] std::string need(std::string_view attribute) const;
  void set(const std::string& attribute, Value value) const;
  /// Spaces separate the names.
  void erase(std::string_view attributes) const;
};

/// The instance that an operation runs on. For a relationship, that is the source.
class Node : public Instance {
 public:
  explicit Node(cloud::Attempt& its_attempt);

  cloud::Attempt& attempt;

  /// It logs in as the nearest authorization node says: this one, or one that it depends on.
  [[nodiscard]] Client& client();
  /// An Error if there is no such node.
  void require_login() const;

  /// As the inputs `task_retries` and `task_retry_interval` ask.
  [[nodiscard]] cloud::Pace pace() const;

  /// The attribute that the link to `what` sets: "a network". An Error if there is no such link.
  [[nodiscard]] std::string linked(std::string_view attribute, std::string_view what) const;

  /// The other end of the relationship.
  [[nodiscard]] Instance target() const;

  // Several links may add to one list. Each target's share is kept apart, so that a link can be
  // repeated or undone by itself; the list has the shares in the order of the requirements.
  [[nodiscard]] List share_of(const std::string& list) const;
  void set_share(const std::string& list, const List& items) const;

  /// Holds off the other operations that change this instance, and reads its attributes anew.
  [[nodiscard]] std::shared_ptr<void> lock(const Instance& instance) const;

  /// Keeps the instance's token and private key out of events and errors.
  void hide_secrets_of(const Instance& instance) const;

 private:
  std::optional<Client> client_;
};

}  // namespace tutti::aiorchestra
