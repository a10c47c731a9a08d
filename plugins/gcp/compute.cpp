#include "plugins/gcp/compute.hpp"

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "plugins/common/cloud/requests.hpp"
#include "plugins/gcp/names.hpp"

// A change under way is noted under its resource's path: first its verb, a digest of the request
// and the request's id, and from the reply on, its operation.

namespace tutti::gcp {
namespace {

/// Whether reading the resource again, and then asking again, may get further.
bool will_pass(const Problem& problem) {
  return problem.status == 412 || problem.is_rate_limit() ||
         contains({"resourceinusebyanotherresource", "resourcenotready", "memberalreadyexists",
                   "membernotfound"},
                  problem.reason);
}

bool is_edit(const std::string& verb) {
  return verb != "create" && verb != "delete";
}

bool is_harmless(const Problem& problem, const std::string& verb) {
  return verb == "delete" ? problem.status == 404
                          : verb == "create" && problem.reason.ends_with("alreadyexists");
}

}  // namespace

Compute::Compute(cloud::Attempt& attempt, const Config& config)
    : attempt_{attempt}, session_{attempt, config.account, "compute"}, url_{config.compute_url} {}

std::optional<Value> Compute::find(const std::string& path) {
  await_change(path);
  return session_.fetch({.url = url_ + path});
}

Value Compute::get(const std::string& path) {
  std::optional<Value> object = find(path);
  if (!object) cloud::refuse(path + " does not exist");
  return std::move(*object);
}

List Compute::list(const std::string& path) {
  const List pages = pages_of(path);
  if (pages.size() > 1 && pages != pages_of(path)) attempt_.wait_for(path + " to stop changing");
  List items;
  for (const Value& page : pages)
    items.insert(items.end(), page.as_list().begin(), page.as_list().end());
  return items;
}

List Compute::pages_of(const std::string& path) {
  List pages;
  for (std::string query;;) {
    const HttpCall request{.method = "POST", .url = fmt::format("{}{}{}", url_, path, query)};
    const Value page = json_of(request, session_.send(request, Map{}));
    pages.emplace_back(items_of(page["items"]));
    if (!page["nextPageToken"].truthy()) return pages;
    query = "?pageToken=" + url_encode(page["nextPageToken"].as_string());
  }
}

void Compute::insert(const std::string& path, const Value& body) {
  change(path, "create", {.method = "POST", .url = url_ + path.substr(0, path.rfind('/'))}, body);
}

void Compute::remove(const std::string& path) {
  change(path, "delete", {.method = "DELETE", .url = url_ + path}, {});
}

void Compute::patch(const std::string& path, const Value& body) {
  change(path, "update", {.method = "PATCH", .url = url_ + path}, body);
}

void Compute::call(const std::string& path, const std::string& method, const Value& body) {
  change(path, fmt::format("run {} on", method.substr(0, method.find('?'))),
         {.method = "POST", .url = fmt::format("{}{}/{}", url_, path, method)}, body);
}

bool Compute::is_unanswered(const std::string& path) const {
  const Value& note = attempt_.note(path);
  return !note.is_null() && note["operation"].is_null();
}

void Compute::change(const std::string& path, const std::string& verb, HttpCall request,
                     const Value& body) {
  const std::string digest = sha256_hex(request.method + request.url + to_json(body));
  if (!attempt_.note(digest).is_null()) return;
  if (attempt_.note(path)["digest"] != digest) {
    attempt_.set_note(path, Map{{"verb", verb}, {"digest", digest}, {"id", random_uuid()}});
  }
  request.url += fmt::format("{}requestId={}", contains(request.url, "?") ? "&" : "?",
                             attempt_.note(path)["id"].as_string());
  const HttpReply reply = session_.send(request, body);
  if (cloud::succeeded(reply)) {
    follow(path, json_of(request, reply));
  } else {
    conclude(path, Problem::of_reply(reply));
  }
}

void Compute::await_change(const std::string& path) {
  const Value& link = attempt_.note(path)["operation"];
  if (link.is_null()) return;
  if (const std::optional<Value> operation = session_.fetch({.url = url_ + link.as_string()})) {
    follow(path, *operation);
  } else {
    conclude(path, std::nullopt);  // Google has forgotten it; the resource will tell how it went.
  }
}

void Compute::follow(const std::string& path, const Value& operation) {
  if (operation["status"] == "DONE") {
    const bool failed = operation["error"].truthy() || operation["httpErrorStatusCode"].truthy();
    // Lists may lag behind an edit, which must not be made again and again for that.
    if (const Value note = attempt_.note(path); !failed && is_edit(note["verb"].as_string())) {
      attempt_.set_note(note["digest"].as_string(), "done");
    }
    conclude(path, failed ? std::optional{Problem::of_operation(operation)} : std::nullopt);
    return;
  }
  Map note = attempt_.note(path).as_map();
  if (!note.contains("operation")) {
    if (!operation["selfLink"].is_string()) {
      throw unavailable(fmt::format("the answer to a change of {} is no operation", path));
    }
    note.set("operation", path_of(operation["selfLink"].as_string(), "", "operations"));
    attempt_.set_note(path, note);
  }
  attempt_.wait_for(
      fmt::format("Google to {} {}", note.at("verb").as_string(), within_project(path)),
      operation_pace);
}

void Compute::conclude(const std::string& path, const std::optional<Problem>& problem) {
  const std::string verb = attempt_.note(path)["verb"].as_string();
  // The next request needs a new id, or it would be answered with this outcome.
  attempt_.set_note(path, {});
  if (!problem || is_harmless(*problem, verb)) return;
  const std::string account =
      fmt::format("{} {}: {}", verb, within_project(path), problem->message);
  if (will_pass(*problem)) {
    attempt_.wait_for("a chance to " + account,
                      {.interval = operation_pace.interval, .patience = std::chrono::minutes{10}});
  }
  if (problem->status >= 500) throw unavailable("Google failed to " + account);
  cloud::refuse("Google refused to " + account);
}

}  // namespace tutti::gcp
