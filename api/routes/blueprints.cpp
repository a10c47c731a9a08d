#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/http/multipart.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/plan_fields.hpp"
#include "api/routes/routes.hpp"
#include "api/routes/transfers.hpp"
#include "core/text.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::Selection;

struct ShowBlueprint {
  const Store& store;

  Map operator()(const BlueprintRecord& blueprint, const Selection& selection) const {
    Map fields = with_ownership({{"id", blueprint.id},
                                 {"main_file_name", blueprint.main_file},
                                 {"description", or_null(blueprint.description)},
                                 {"digest", blueprint.digest},
                                 {"state", "uploaded"},
                                 {"error", nullptr},
                                 {"error_traceback", nullptr},
                                 {"updated_at", show_time(blueprint.updated_at)},
                                 {"is_hidden", false},
                                 {"requirements", nullptr},
                                 {"labels", show_labels(blueprint.labels)},
                                 {"upload_execution", nullptr},
                                 {"plan", nullptr}},
                                blueprint.ownership);
    if (selection.wants({"upload_execution"})) {
      fields.set("upload_execution", show_execution(store.executions.get(
                                         blueprint.ownership.tenant, blueprint.upload_execution)));
    }
    if (selection.wants({"plan"}))
      fields.set("plan", show_plan(store.blueprints.plan(blueprint.key)));
    return fields;
  }
};

struct UploadForm {
  http::Fields parameters;
  std::string_view archive;
};

/// Either a multipart body, or the bare archive with its parameters in the query.
UploadForm read_form(const Call& call) {
  Map parameters = call.options().all();
  if (call.media_type() != "multipart/form-data") {
    // There they are written KEY=VALUE.
    List labels;
    for (const std::string& label : call.query.get("labels")) {
      const std::size_t equals = label.find('=');
      if (equals == std::string::npos) throw invalid("each of 'labels' must be KEY=VALUE");
      labels.emplace_back(Map{{label.substr(0, equals), label.substr(equals + 1)}});
    }
    parameters.set("labels", labels);
    return {http::Fields{parameters}, call.request.body};
  }
  const auto parts =
      http::parse_multipart(call.request.headers.get("content-type"), call.request.body);
  if (const std::string_view* text = parts.find("params")) {
    const http::Fields given = http::Fields::from_json(*text, "the part 'params'");
    for (const auto& [name, value] : given.all()) parameters.set(name, value);
  }
  return {http::Fields{parameters}, parts.get("blueprint_archive")};
}

/// The request refers to its archive, which is in the call or else in `downloaded`.
UploadRequest read_upload(const Manager& manager, const Call& call, std::string& downloaded) {
  const UploadForm form = read_form(call);
  const http::Fields& parameters = form.parameters;
  return {.id = call.id,
          .archive = sent_or_fetched(manager.blueprints, form.archive, parameters,
                                     "blueprint_archive_url", downloaded),
          .main_file = http::percent_decode(parameters.text("application_file_name").value_or("")),
          .visibility = parameters.text("visibility").value_or(""),
          .labels = parameters.list("labels")};
}

http::Response upload(Manager& manager, const Call& call) {
  std::string downloaded;
  const UploadedBlueprint uploaded =
      manager.blueprints.upload(call.caller, read_upload(manager, call, downloaded));
  const Selection selection{call};
  Map fields = ShowBlueprint{manager.store}(uploaded.blueprint, selection);
  fields.set("diagnostics", to_value(uploaded.warnings));
  return http::json_response(selection.apply(std::move(fields)), 201);
}

http::Response edit(Store& store, const Call& call) {
  const http::Fields body = call.body();
  for (const std::string& name : body.all().keys()) {
    if (contains(Strings{"description", "labels", "visibility", "creator"}, name)) continue;
    throw invalid(fmt::format("a blueprint's '{}' cannot be changed", name));
  }
  store.at_once([&] {
    BlueprintRecord blueprint = store.blueprints.get(call.caller.reach(), call.id);
    require_a_change(body, {"description", "labels", "visibility", "creator"});
    change_ownership(body, call.caller, store, blueprint.ownership);
    replace_labels(body, call.caller, blueprint.labels);
    blueprint.description = body.text("description").value_or(blueprint.description);
    store.blueprints.save_details(blueprint);
  });
  return http::item_response(call, store.blueprints.get(call.caller.reach(), call.id),
                             ShowBlueprint{store});
}

http::Response download(const Store& store, const Call& call) {
  const BlueprintRecord blueprint = store.blueprints.get(call.caller.reach(), call.id);
  return download_response(blueprint.id + "." + blueprint.archive_type,
                           store.blueprints.archive(blueprint.key));
}

/// Empty for what is none of the images that cannot hold a script.
std::string image_type(std::string_view image) {
  if (image.starts_with("\x89PNG\r\n")) return "image/png";
  if (image.starts_with("\xff\xd8\xff")) return "image/jpeg";
  return image.starts_with("GIF8") ? "image/gif" : "";
}

http::Response set_icon(Store& store, const Call& call) {
  constexpr std::size_t max_icon_size = std::size_t{4} << 20;
  const BlueprintRecord blueprint = store.blueprints.get(call.caller.reach(), call.id);
  const std::string_view image = call.request.body;
  if (image.size() > max_icon_size) throw http::body_too_large(max_icon_size);
  store.blueprints.set_icon(blueprint.key, image);
  return http::item_response(call, blueprint, ShowBlueprint{store});
}

http::Response get_icon(const Store& store, const Call& call) {
  std::string image = store.blueprints.icon(store.blueprints.get(call.caller.reach(), call.id).key);
  if (image.empty()) throw not_found("the icon of blueprint", call.id);
  const std::string type = image_type(image);
  if (type.empty()) return download_response("icon", std::move(image));
  return {200, {{"content-type", type}}, std::move(image)};
}

http::Response validate(const Manager& manager, const Call& call) {
  const bool wants_warnings = call.options().flag("diagnostics");
  std::string downloaded;
  const Diagnostics warnings =
      manager.blueprints.validate(call.caller, read_upload(manager, call, downloaded));
  if (!wants_warnings) return {204};
  return http::json_response(Map{{"id", call.id}, {"diagnostics", to_value(warnings)}}, 201);
}

}  // namespace

void add_blueprint_routes(http::Router& router, Manager& manager) {
  const Store& store = manager.store;
  router.add("GET", "/blueprints", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(call, query, store.blueprints.list(call.caller.reach(), query),
                               ShowBlueprint{store});
  });
  router.add("GET", "/blueprints/{id}", [&](const Call& call) {
    return http::item_response(call, store.blueprints.get(call.caller.reach(), call.id),
                               ShowBlueprint{store});
  });
  router.add("GET", "/blueprints/{id}/archive",
             [&](const Call& call) { return download(store, call); });
  router.add("PUT", "/blueprints/{id}", [&](const Call& call) { return upload(manager, call); });
  router.add("PUT", "/blueprints/{id}/validate",
             [&](const Call& call) { return validate(manager, call); });
  router.add("GET", "/blueprints/{id}/icon",
             [&](const Call& call) { return get_icon(store, call); });
  router.add("PATCH", "/blueprints/{id}/icon",
             [&](const Call& call) { return set_icon(manager.store, call); });
  for (const char* path : {"/blueprints/{id}", "/blueprints/{id}/set-visibility"}) {
    router.add("PATCH", path, [&](const Call& call) { return edit(manager.store, call); });
  }
  router.add("DELETE", "/blueprints/{id}", [&](const Call& call) {
    manager.blueprints.remove(call.caller, call.id, call.options().flag("force"));
    return http::Response{204};
  });
}

}  // namespace tutti::api
