#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plugins/common/cloud/resource.hpp"
#include "plugins/occi/step.hpp"

namespace tutti::occi {

/// A resource or a link of an OCCI server. Its "object" is its URL.
class Entity : public cloud::Resource {
 public:
  /// `url_property` is the runtime property of `owner` that holds the URL.
  Entity(Step& step, InstanceContext& owner, std::string kind, std::string url_property);

  /// Empty until it is made.
  [[nodiscard]] std::string url();
  /// Nothing if it is not made, or gone.
  [[nodiscard]] std::optional<Rendering> look();
  /// Throws Error instead.
  [[nodiscard]] Rendering get();

  /// Deletes it, and unless `waits` takes the server's word that it will go.
  void destroy(bool waits);

  std::optional<Value> read() override;
  void record(const Value& object, bool adopted) override;
  void forget() override;
  void send_delete(const Value& object) override;
  cloud::Pace pace() override { return step_.pace(); }
  std::string ledger_property() override { return "_" + url_property_; }
  InstanceContext* owner() override { return &owner_; }

 protected:
  /// The new entity's URL. Throws Error if it was refused.
  [[nodiscard]] std::string location_in(Exchange answer);

  Step& step_;
  InstanceContext& owner_;
  std::string kind_;

 private:
  std::string url_property_;
  bool waits_ = true;
};

/// Asks once for the deletion of what `url` names, and waits while its state forbids that.
void request_deletion(Step& step, const std::string& url);

}  // namespace tutti::occi
