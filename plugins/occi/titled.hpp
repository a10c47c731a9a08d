#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plugins/occi/entity.hpp"

namespace tutti::occi {

/// A node's compute or storage resource.
///
/// OCCI has no request ids, and the title is all that every server keeps of a request. So that is
/// how the resource is found after a lost reply. Our own titles are unique. A node's `name` need
/// not be: then the resources that were there before are recorded, and the instances take turns.
class Titled final : public Entity {
 public:
  struct Request {
    std::vector<Category> mixins;
    Map attributes;
  };
  using Describe = std::function<Request(const std::string& title)>;

  Titled(Step& step, InstanceContext& owner, std::string kind);

  /// Makes it unless that has been done. It may not be ready yet.
  void create(Describe describe);

  /// Its `occi.KIND.state`.
  [[nodiscard]] std::string state_in(const Rendering& entity) const;

  /// Waits for the state `up`, and asks once for `action` if it seems to be needed.
  Rendering bring_up(std::string_view up, const std::string& action);

  std::string name() override;
  void forget() override;
  Value send_create(const std::string& mark) override;
  List find_marked(const std::string& mark) override;

 private:
  [[nodiscard]] Path turn_file();
  void take_turn();
  void end_turn();

  Describe describe_;
};

}  // namespace tutti::occi
