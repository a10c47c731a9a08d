#include "plugins/openstack/resources/resource.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/utf8.hpp"

namespace tutti::openstack {
namespace {

using namespace std::chrono_literals;

/// How long a busy API may work on a request whose sender has gone.
constexpr Duration time_in_flight = 30s;
constexpr std::size_t longest_description = 255;

std::string marked(std::string_view description, const std::string& mark) {
  const std::string ending = fmt::format("[tutti {}]", mark);
  std::string_view cut = description;
  for (std::size_t room = longest_description - ending.size() - 1; room > 0 && !cut.empty();
       --room) {
    take_code_point(cut);
  }
  description.remove_suffix(cut.size());
  return description.empty() ? ending : fmt::format("{} {}", description, ending);
}

void put_mark(Marking marking, Map& fields, const std::string& mark) {
  switch (marking) {
    case Marking::description:
      fields.set("description", marked(text(fields.get("description")), mark));
      break;
    case Marking::metadata:
      fields.set("metadata",
                 overlaid(as_metadata(fields.get("metadata"), "the metadata"), {{mark_key, mark}}));
      break;
    case Marking::field:
      fields.set(mark_key, mark);
      break;
    case Marking::id:
      if (!fields.get("id").truthy()) fields.set("id", mark);
      break;
    case Marking::novelty:
      break;
  }
}

bool bears(const Value& object, const std::string& mark) {
  return object["id"] == mark || object[mark_key] == mark || object["metadata"][mark_key] == mark ||
         contains(text(object["description"]), mark);
}

List candidates(const Collection& collection, const Map& fields) {
  if (!fields.contains("id")) return collection.matching(fields);
  const std::optional<Value> object = collection.get(text(fields.at("id")));
  return object ? List(1, *object) : List{};
}

}  // namespace

void Resource::record(const Value& object, bool adopted) {
  // From now on, another newcomer is somebody else's.
  if (search()["known"].is_list()) save_search({});
  remember(object, adopted);
}

void Resource::forget() {
  save_search({});
  erase_record();
}

Value Resource::send_create(const std::string& mark) {
  Client& client = collection.client;
  Map wanted = fields();
  put_mark(collection.kind.marking, wanted, mark);
  const Request request = collection.creation(wanted);
  const Value earlier = search();
  Map planned = plan_search(wanted, mark);
  // Logs in, so that nothing slow lies between the checkpoint and the request.
  static_cast<void>(client.project_id(collection.kind.service));
  save_search(overlaid(planned, {{"in_flight", true}}));
  client.attempt().context.checkpoint();
  try {
    const Reply reply = client.send(request);
    if (reply.status == 409 && earlier.truthy()) {
      // The earlier request has landed after all, and holds the name.
      if (const List found = find_marked(mark); !found.empty()) return found.front();
    }
    save_search(earlier.truthy() ? Value{planned} : Value{});
    reply.require();
    // A server's reply lacks even its name.
    Value object = overlaid({{"name", wanted.get("name")}}, map_of(collection.unwrap(reply.body)));
    if (collection.id_of(object).empty()) {
      save_search(planned);
      cloud::refuse(fmt::format("the reply to the create of {} has no id", name()));
    }
    return object;
  } catch (const cloud::Interruption&) {
    // Unlike a gateway's 502 or 504, these say that the service is done with the request.
    if (is_one_of(client.last_status(), "500 503")) save_search(planned);
    if (client.last_status() / 100 == 4) save_search(earlier);
    throw;
  }
}

Map Resource::plan_search(const Map& fields, const std::string& mark) {
  const Kind& kind = collection.kind;
  Map by;
  for (const std::string& key : split(kind.marking == Marking::id ? "id" : kind.search_by, " ")) {
    if (fields.get(key).truthy()) by.set(key, fields.at(key));
  }
  if (kind.service == Service::neutron && kind.marking == Marking::description) {
    by = Map{{"description", fields.at("description")}};
  }
  if (bears(fields, mark)) return {{"by", by}};
  if (const Value earlier = search(); earlier["by"] == by && earlier["known"].is_list()) {
    return {{"by", by}, {"known", earlier["known"]}};
  }
  Strings known;
  for (const Value& object : candidates(collection, by)) known.push_back(collection.id_of(object));
  return {{"by", by}, {"known", known}};
}

List Resource::find_marked(const std::string& mark) {
  const Value planned = search();
  if (planned.is_null()) return {};
  List found = candidates(collection, map_of(planned["by"]));
  if (!planned["known"].is_list()) {
    std::erase_if(found, [&](const Value& object) { return !bears(object, mark); });
    return found;
  }
  const Strings known = planned["known"].as_strings();
  std::erase_if(found, [&](const Value& one) { return contains(known, collection.id_of(one)); });
  if (found.size() > 1) {
    cloud::refuse(fmt::format(
        "the reply to the create of {} was lost, and {} such have appeared since: delete the one "
        "that is not in use",
        name(), found.size()));
  }
  return found;
}

Duration Resource::settling_time() {
  return search()["in_flight"].truthy() ? time_in_flight : Duration{};
}

InstanceContext& Resource::keeper() {
  return owner() != nullptr ? *owner() : collection.client.attempt().context.instance();
}

Value Resource::search() {
  return keeper().runtime_properties().get(ledger_property() + "_search");
}

void Resource::save_search(const Value& planned) {
  if (planned == search()) return;
  keeper().change_runtime_property({ledger_property() + "_search"},
                                   planned.is_null() ? std::nullopt : std::optional{planned});
}

}  // namespace tutti::openstack
