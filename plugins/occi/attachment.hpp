#pragma once

#include <string>
#include <vector>

#include "plugins/occi/entity.hpp"

namespace tutti::occi {

/// A link from a server to a volume or a network. After a lost reply it is found among the
/// server's.
class Attachment final : public Entity {
 public:
  struct Ends {
    std::string server;  ///< Both are URLs.
    std::string target;
    std::vector<Category> mixins;
  };

  Attachment(Step& step, InstanceContext& owner, std::string kind, std::string url_property,
             Ends ends);

  std::string name() override;
  Value send_create(const std::string& mark) override;
  List find_marked(const std::string& mark) override;

 private:
  [[nodiscard]] bool leads_to_target(const Link& link) const;

  Ends ends_;
};

/// The URLs of the volumes that are attached to a server, but for its own system disk.
[[nodiscard]] Strings volumes_of(Step& step, const Rendering& server);

}  // namespace tutti::occi
