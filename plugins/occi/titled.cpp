#include "plugins/occi/titled.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::occi {
namespace {

constexpr const char* title_property = "occi_resource_title";
/// Only while a request with a node's `name` is unanswered: {ids: those that were there before}.
constexpr const char* before_property = "_occi_before";

std::string given_name(InstanceContext& instance) {
  return std::string{trim(Options{instance.properties()}.text("name"))};
}

}  // namespace

Titled::Titled(Step& step, InstanceContext& owner, std::string kind)
    : Entity{step, owner, std::move(kind), "occi_resource_url"} {}

void Titled::create(Describe describe) {
  describe_ = std::move(describe);
  // A turn holds within a deployment and across a kill; this holds between deployments.
  const std::string shared_name = given_name(owner_);
  const std::shared_ptr<void> held =
      shared_name.empty() ? nullptr : step_.context.lock("occi title " + shared_name);
  (void)cloud::obtain(step_.attempt, *this);
  end_turn();
}

std::string Titled::state_in(const Rendering& entity) const {
  return entity.attributes.get(fmt::format("occi.{}.state", kind_));
}

Rendering Titled::bring_up(std::string_view up, const std::string& action) {
  Rendering entity = get();
  const std::string state = state_in(entity);
  if (state == up) return entity;
  if (state == "error") {
    const std::string& words = entity.attributes.get(fmt::format("occi.{}.state.message", kind_));
    cloud::refuse(
        fmt::format("{} is in the state error{}{}", name(), words.empty() ? "" : ": ", words));
  }
  if (state == "suspended" || (state != "waiting" && entity.offers(action))) {
    // A refusal means little: ooi offers `start` while it is still building the machine.
    step_.attempt.once(action, [&] { return step_.client().act(url(), kind_, action).status; });
  }
  step_.attempt.wait_for(fmt::format("{} to be {}", name(), up), pace());
}

std::string Titled::name() {
  return fmt::format("{} '{}'", kind_ == "compute" ? "server" : "volume",
                     state_of(owner_).text(title_property, owner_.id()));
}

void Titled::forget() {
  end_turn();
  Entity::forget();
  owner_.change_runtime_property({title_property}, std::nullopt);
}

Value Titled::send_create(const std::string& mark) {
  std::string title = given_name(owner_);
  const bool is_shared = !title.empty();
  if (!is_shared) {
    title = kind_ == "compute" ? "cfy-node-" + owner_.id()
                               : fmt::format("cfy-disk-{}-{}", owner_.id(), mark.substr(0, 6));
  }
  Request request = describe_(title);
  request.mixins.insert(request.mixins.begin(), step_.kind(kind_));
  request.attributes.set("occi.core.id", mark);
  request.attributes.set("occi.core.title", title);
  const std::string body = render(request.mixins, request.attributes);

  owner_.change_runtime_property({title_property}, title);
  if (is_shared) take_turn();
  step_.context.checkpoint();
  Exchange answer = step_.client().create(step_.collection(kind_), body);
  if (answer.status / 100 == 4) end_turn();
  return location_in(std::move(answer));
}

List Titled::find_marked(const std::string& /*mark*/) {
  const Options state = state_of(owner_);
  const bool is_shared = !given_name(owner_).empty();
  if (!state.has(title_property) || (is_shared && !state.has(before_property))) return {};
  const Strings before = state.block(before_property).texts("ids");
  Strings found;
  for (const std::string& url : step_.client().list(step_.collection(kind_))) {
    if (contains(before, last_part(url))) continue;
    const std::optional<Rendering> entity = step_.client().find(url, kind_);
    if (entity && entity->attributes.get("occi.core.title") == state.text(title_property)) {
      found.push_back(url);
    }
  }
  if (is_shared && found.size() > 1) {
    cloud::refuse(fmt::format(
        "the reply that made {} was lost, and {} all have that title; delete the one that is this "
        "deployment's, and try again",
        name(), join(found, ", ")));
  }
  return Value{found}.as_list();
}

Path Titled::turn_file() {
  const std::string title = state_of(owner_).text(title_property);
  return step_.context.work_folder() / ("turn-" + sha256_hex(kind_ + " " + title));
}

void Titled::take_turn() {
  const Path file = turn_file();
  if (std::filesystem::exists(file) && read_file(file) != owner_.id()) {
    step_.attempt.wait_for(fmt::format("{}, which has the same name, to be made", read_file(file)));
  }
  if (!state_of(owner_).has(before_property)) {
    Strings ids = step_.client().list(step_.collection(kind_));
    for (std::string& id : ids) id = std::string{last_part(id)};
    write_private_file_durably(file, owner_.id());
    owner_.change_runtime_property({before_property}, Map{{"ids", ids}});
  }
}

void Titled::end_turn() {
  if (given_name(owner_).empty()) return;
  if (state_of(owner_).has(before_property)) {
    owner_.change_runtime_property({before_property}, std::nullopt);
    step_.context.checkpoint();
  }
  const Path file = turn_file();
  if (std::filesystem::exists(file) && read_file(file) == owner_.id())
    std::filesystem::remove(file);
}

}  // namespace tutti::occi
