#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/vcloud/entity.hpp"
#include "plugins/vcloud/operations.hpp"

namespace tutti::vcloud {
namespace {

class Vdc final : public Entity {
 public:
  explicit Vdc(Director& director)
      : Entity{director, Node::self(director.attempt), "VDC", "vdc_name"} {}

 private:
  std::string wanted_name() override { return node_.properties.text("name"); }
  References listed() override { return director_.vdcs(); }
  [[nodiscard]] bool lies_in_vdc() const override { return false; }

  Request creation(const std::string& description) override {
    const Xml body = Xml::document("InstantiateVdcTemplateParams");
    body.set_attribute("name", node_.properties.required("name"));
    const References templates = references(director_.get("/api/vdcTemplates").all("VdcTemplate"));
    if (templates.empty()) cloud::refuse("the organisation has no template to make a VDC from");
    const std::string wanted = node_.properties.text("template", templates.front().name);
    body.add("Source").set_attribute(
        "href", named(templates, wanted, "VDC template", "the organisation").href);
    body.add_text("Description", description);
    return {"POST", director_.session().org_href() + "/action/instantiate",
            media_type("instantiateVdcTemplateParams"), body};
  }

  Request deletion(const Xml& vdc) override {
    Strings held;
    for (const Reference& each : references(vdc.all("ResourceEntities/ResourceEntity"))) {
      held.push_back(each.name);
    }
    // Worth a retry, as other nodes may be deleting them just now.
    if (!held.empty()) {
      throw unavailable(fmt::format("the {} still holds {}, which deleting it would destroy",
                                    name(), join(held, ", ")));
    }
    // The template's own gateway and networks go with it.
    return {"DELETE", vdc.attribute("href") + "?recursive=true&force=true"};
  }
};

}  // namespace

void validate_vdc(Director& director) {
  Vdc{director}.validate();
}

void create_vdc(Director& director) {
  Vdc{director}.create();
}

void delete_vdc(Director& director) {
  Vdc{director}.destroy();
}

void check_vdc(Director& director) {
  std::ignore = Vdc{director}.require();
}

}  // namespace tutti::vcloud
