#include "plugins/occi/attachment.hpp"

#include <fmt/format.h>

namespace tutti::occi {

Attachment::Attachment(Step& step, InstanceContext& owner, std::string kind,
                       std::string url_property, Ends ends)
    : Entity{step, owner, std::move(kind), std::move(url_property)}, ends_{std::move(ends)} {}

std::string Attachment::name() {
  return fmt::format("the link from {} to {}", printable_url(ends_.server),
                     printable_url(ends_.target));
}

Value Attachment::send_create(const std::string& mark) {
  if (kind_ == "storagelink") {
    // An unlink with `skip_action` leaves it.
    if (const List present = find_marked(mark); !present.empty()) return present.front();
  }
  Client& client = step_.client();
  std::vector<Category> categories = ends_.mixins;
  categories.insert(categories.begin(), step_.kind(kind_));
  Exchange answer =
      client.create(step_.collection(kind_),
                    render(categories, {{"occi.core.id", mark},
                                        {"occi.core.source", client.path_of(ends_.server)},
                                        {"occi.core.target", client.path_of(ends_.target)}}));
  if (answer.status == 409) step_.attempt.wait_for("a chance to link: " + answer.summary, pace());
  return location_in(std::move(answer));
}

List Attachment::find_marked(const std::string& /*mark*/) {
  const std::optional<Rendering> server = step_.client().find(ends_.server, "compute");
  // The last alone, since a site may have put the server into the same network by itself.
  List found;
  for (const Link& link : server.value_or(Rendering{}).links) {
    if (link.is_a(kind_) && leads_to_target(link) && link.fields.contains("self")) {
      found = {step_.client().url_of(link.fields.get("self"))};
    }
  }
  return found;
}

bool Attachment::leads_to_target(const Link& link) const {
  // To ooi this network means any floating address.
  if (last_part(ends_.target) == "PUBLIC" && last_part(link.fields.get("rel")) == "ipreservation") {
    return true;
  }
  return last_part(link.target()) == last_part(ends_.target);
}

Strings volumes_of(Step& step, const Rendering& server) {
  Strings urls;
  for (const Link& link : server.links) {
    if (link.is_a("storagelink") && !link.fields.get("self").ends_with("_disk_0")) {
      urls.push_back(step.client().url_of(link.target()));
    }
  }
  return urls;
}

}  // namespace tutti::occi
