#include "plugins/openstack/resources/collection.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::openstack {
namespace {

bool looks_like_an_id(std::string_view key) {
  return (key.size() == 32 || key.size() == 36) &&
         key.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

/// Nova takes a server's name as a regular expression, and Glance reads a prefix as an operator.
std::optional<std::string> name_filter(const Kind& kind, std::string name) {
  if (kind.service == Service::glance && contains(name, ":")) return std::nullopt;
  if (&kind != &kinds::server) return name;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::ispunct(letter) != 0; }, '.');
  return name;
}

/// Only its query is used: behind a proxy, a service may not know its own address.
std::string next_query(const Kind& kind, const Value& page) {
  std::string link = text(page["next"].truthy() ? page["next"] : page["links"]["next"]);
  for (const Value& candidate : list_of(page[fmt::format("{}_links", kind.plural)])) {
    if (candidate["rel"] == "next") link = text(candidate["href"]);
  }
  const std::size_t start = link.find('?');
  return start == std::string::npos ? "" : link.substr(start);
}

List image_patch(const Map& fields) {
  List patch;
  for (const auto& [key, value] : fields) {
    const std::string path = "/" + replace_all(replace_all(key, "~", "~0"), "/", "~1");
    patch.emplace_back(value.is_null() ? Map{{"op", "remove"}, {"path", path}}
                                       : Map{{"op", "add"}, {"path", path}, {"value", value}});
  }
  return patch;
}

bool is_owned_by(const Value& object, const std::string& project) {
  return object["project_id"] == project || object["tenant_id"] == project ||
         object["owner"] == project;
}

}  // namespace

std::string Collection::id_of(const Value& object) const {
  return text(object[kind.id_field]);
}

std::string Collection::label(std::string_view name_or_id) const {
  return fmt::format("{} '{}'", kind.noun, name_or_id);
}

std::optional<Value> Collection::get(const std::string& id) const {
  if (id.empty()) return std::nullopt;
  const Reply reply = send("GET", id);
  // Where ids have a form, as an aggregate's do, any other text is a 400.
  if (reply.status == 404 || reply.status == 400) return std::nullopt;
  reply.require();
  Value object = unwrap(reply.body);
  if (!reply.body.is_map()) {
    cloud::refuse(fmt::format("the reply about {} is not a JSON object", label(id)));
  }
  // A name such as "detail" leads to another page.
  if (id_of(object).empty() || is_one_of(object[kind.status_field], kind.gone)) return std::nullopt;
  return object;
}

Value Collection::at(const std::string& id) const {
  std::optional<Value> object = get(id);
  if (!object) cloud::refuse(label(id) + " was not found");
  return std::move(*object);
}

std::optional<Value> Collection::find(const std::string& name_or_id) const {
  if (name_or_id.empty() || kind.name_field.empty() || kind.name_field == kind.id_field) {
    return get(name_or_id);
  }
  const bool tried_as_id = looks_like_an_id(name_or_id);
  if (std::optional<Value> object = tried_as_id ? get(name_or_id) : std::nullopt) return object;
  const List named = matching({{std::string{kind.name_field}, name_or_id}});
  if (named.empty()) return tried_as_id ? std::nullopt : get(name_or_id);
  if (named.size() == 1) return named.front();

  const std::string project = client.project_id(kind.service);
  const auto is_ours = [&](const Value& object) { return is_owned_by(object, project); };
  if (std::ranges::count_if(named, is_ours) == 1) return *std::ranges::find_if(named, is_ours);
  Strings ids;
  for (const Value& object : named) ids.push_back(id_of(object));
  cloud::refuse(
      fmt::format("{} is ambiguous: use one of the ids {}", label(name_or_id), join(ids, ", ")));
}

std::string Collection::resolve(const std::string& name_or_id) const {
  if (const std::optional<Value> object = find(name_or_id)) return id_of(*object);
  constexpr std::size_t most_to_guess_from = 200;
  Strings names;
  for (const Value& object : list({.most = most_to_guess_from})) {
    names.push_back(text(object[kind.name_field]));
  }
  const std::string guess = did_you_mean(name_or_id, names);
  cloud::refuse(
      fmt::format("{} was not found{}{}", label(name_or_id), guess.empty() ? "" : "; ", guess));
}

List Collection::list(Listing listing) const {
  const std::string path = fmt::format("{}{}", kind.path, listing.detailed ? kind.detail_path : "");
  Request request{.service = kind.service,
                  .method = "GET",
                  .path = path,
                  .query = std::move(listing.query),
                  .microversion = listing.microversion};
  const Value first_offset = request.query.get("offset");
  List objects;
  std::set<std::string> seen;
  for (std::size_t before = 0;; before = objects.size()) {
    const Value page = client.call(request);
    if (!page[kind.plural].is_list()) {
      cloud::refuse(fmt::format("the reply to GET {} has no list '{}'", path, kind.plural));
    }
    for (const Value& item : page[kind.plural].as_list()) {
      // Key pairs are wrapped one by one.
      const Value& object = item[kind.singular].is_map() ? item[kind.singular] : item;
      if (objects.size() == listing.most) return objects;
      const std::string id = id_of(object);
      if (id.empty() || seen.insert(id).second) objects.push_back(object);
    }
    // Also the end for a service that ignores paging and repeats itself.
    if (objects.size() == before) return objects;
    if (kind.pages_by_offset) {
      const std::int64_t skipped = first_offset.is_integer() ? first_offset.as_integer() : 0;
      request.query.set("offset", skipped + std::ssize(objects));
    } else if (const std::string next = next_query(kind, page); !next.empty()) {
      request.path = path + next;
      request.query = {};
    } else {
      return objects;
    }
  }
}

List Collection::matching(const Map& fields) const {
  // Of Nova's collections, only servers can be filtered.
  Map query = kind.service == Service::nova && &kind != &kinds::server ? Map{} : fields;
  if (query.contains("name")) query.set("name", name_filter(kind, text(query.at("name"))));
  if (!kind.show_all.empty()) query.set(std::string{kind.show_all}, "none");
  List objects = list({.query = std::move(query)});
  std::erase_if(objects, [&](const Value& object) {
    return is_one_of(object[kind.status_field], kind.gone) ||
           std::ranges::any_of(fields, [&](const Map::Entry& field) {
             return text(object[field.first]) != text(field.second);
           });
  });
  return objects;
}

Request Collection::creation(Map fields) const {
  Request request{.service = kind.service, .method = "POST", .path = std::string{kind.path}};
  if (kind.microversion != nullptr) {
    request.microversion = kind.microversion(fields, client.configured_microversion(kind.service));
  }
  Map body;
  if (const Value hints = kind.hints_key.empty() ? Value{} : take(fields, "scheduler_hints");
      hints.truthy()) {
    body.set(std::string{kind.hints_key}, hints);
  }
  body.set(std::string{kind.singular}, fields);
  request.body = kind.singular.empty() ? fields : body;
  return request;
}

Value Collection::unwrap(const Value& body) const {
  return kind.singular.empty() ? body : body[kind.singular];
}

Value Collection::update(const std::string& id, const Map& fields) const {
  Value body = kind.service == Service::glance ? Value{image_patch(fields)}
                                               : Map{{std::string{kind.singular}, fields}};
  return unwrap(client.call(request(std::string{kind.update_method}, id, "", std::move(body))));
}

void Collection::remove(const Value& object) const {
  const bool is_leaving = is_one_of(object[kind.status_field], kind.leaving) ||
                          object["OS-EXT-STS:task_state"] == "deleting";
  if (is_leaving) return;
  if (kind.release != nullptr) kind.release(*this, object);
  const Reply reply = send("DELETE", id_of(object), kind.cascades ? "?cascade=true" : "");
  // Cinder's way to say that something is in use.
  if (reply.status == 400 && kind.service == Service::cinder) client.try_later(reply);
  client.require_when_free(reply, 404);
}

Reply Collection::send(std::string method, const std::string& id, std::string_view below,
                       Value body) const {
  return client.send(request(std::move(method), id, below, std::move(body)));
}

Request Collection::request(std::string method, const std::string& id, std::string_view below,
                            Value body) const {
  if (id.empty()) cloud::refuse(fmt::format("the {} has not been created", kind.noun));
  return {.service = kind.service,
          .method = std::move(method),
          .path = fmt::format("{}/{}{}", kind.path, url_encode(id), below),
          .body = std::move(body)};
}

Reply Collection::act(const std::string& id, std::string action, Value arguments) const {
  return send("POST", id, "/action", Map{{std::move(action), std::move(arguments)}});
}

bool Collection::is_ready(const Value& object) const {
  const Value& status = object[kind.status_field];
  if (is_one_of(status, kind.failed)) {
    const std::string reason = text(object["fault"]["message"]) + text(object["fail_reason"]);
    cloud::refuse(fmt::format("{} has the status {}{}{}", label(id_of(object)), text(status),
                              reason.empty() ? "" : ": ", trim(reason)));
  }
  // The reply to a server's create has no status yet.
  return kind.unready.empty() || (!status.is_null() && !is_one_of(status, kind.unready));
}

}  // namespace tutti::openstack
