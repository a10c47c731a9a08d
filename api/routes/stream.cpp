// Server-sent events. A request gives one piece of the stream; see http::Sequel.

#include <utility>

#include <fmt/format.h>

#include "api/routes/common_fields.hpp"
#include "api/routes/routes.hpp"
#include "api/routes/status_fields.hpp"
#include "core/json.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "storage/feed.hpp"

namespace tutti::api {
namespace {

using http::Call;

std::string id_of(FeedCursor cursor) {
  return fmt::format("{}-{}", cursor.event, cursor.change);
}

FeedCursor cursor_from(const std::string& id) {
  const Strings numbers = split(id, "-");
  FeedCursor cursor;
  if (numbers.size() == 2) {
    cursor = {parse_number<Key>(numbers[0]).value_or(0), parse_number<Key>(numbers[1]).value_or(0)};
  }
  if (id_of(cursor) != id) throw invalid("'Last-Event-ID' must be an id that this stream gave");
  return cursor;
}

Interest interest_of(const Call& call) {
  const http::Fields options = call.options();
  Interest interest{call.caller.reach(), options.text("deployment_id").value_or(""),
                    options.text("execution_id").value_or("")};
  const Strings& types = call.query.get("type");
  const OrderedMap<bool*> wishes{{"event", &interest.events},
                                 {"log", &interest.logs},
                                 {"instance", &interest.instances},
                                 {"execution", &interest.executions},
                                 {"deployment", &interest.deployments}};
  for (const auto& [type, wish] : wishes) *wish = types.empty() || contains(types, type);
  for (const std::string& type : types) {
    if (wishes.contains(type)) continue;
    throw invalid(
        fmt::format("'type' must be one of {}, not '{}'", join(wishes.keys(), ", "), type));
  }
  return interest;
}

std::string message(std::string_view type, const Map& data, const std::string& id = {}) {
  return fmt::format("{}event: {}\ndata: {}\n\n", id.empty() ? "" : "id: " + id + "\n", type,
                     to_json(data));
}

Map show_instance(const News::Instance& instance) {
  const bool is_deleted = instance.node.empty();
  return {{"id", instance.id},
          {"node_id", or_null(instance.node)},
          {"deployment_id", instance.deployment_id},
          {"state", or_null(instance.state)},
          {"version", is_deleted ? Value{} : Value{instance.version}},
          {"deleted", is_deleted}};
}

/// Each event has its own id. Of the rest only the last has one: it does no harm to get them twice.
std::string messages_for(const News& news, FeedCursor from) {
  std::string text;
  if (news.has_gap) {
    from.change = news.cursor.change;
    text += message("reset", {}, id_of(from));
  }
  for (const EventRecord& record : news.events) {
    text += message(record.event.type.empty() ? "log" : "event", show_event(record),
                    id_of({record.key, from.change}));
  }
  std::vector<std::pair<const char*, Map>> changes;
  for (const News::Deletion& deletion : news.deletions) {
    changes.emplace_back("deployment_deleted",
                         Map{{"id", deletion.id}, {"tenant_name", deletion.tenant}});
  }
  for (const News::Instance& instance : news.instances) {
    changes.emplace_back("instance", show_instance(instance));
  }
  for (const News::Execution& execution : news.executions) {
    changes.emplace_back("execution", show_progress(execution.progress));
    changes.back().second.set("deployment_id", execution.deployment_id);
  }
  for (const DeploymentStatus& deployment : news.deployments) {
    changes.emplace_back("deployment", show_status(deployment));
  }
  for (const auto& change : changes) {
    text +=
        message(change.first, change.second, &change == &changes.back() ? id_of(news.cursor) : "");
  }
  return text;
}

http::Response next_piece(const Store& store, const Call& call) {
  const auto feed = store.part<Feed>();
  const Interest interest = interest_of(call);
  std::string last_id = call.request.headers.get("last-event-id");
  if (last_id.empty()) last_id = call.options().text("_last_event_id").value_or("");

  std::string text;
  FeedCursor cursor = last_id.empty() ? feed.end() : cursor_from(last_id);
  if (last_id.empty()) {
    if (!interest.deployment_id.empty()) {
      static_cast<void>(store.part<Statuses>().get(interest.reach, interest.deployment_id));
    }
    if (!interest.execution_id.empty()) cursor.event = 0;
    text = "retry: 1000\n" + message("ready", {}, id_of(cursor));
  }
  const News news = feed.after(cursor, interest);
  return {200,
          {{"content-type", "text/event-stream"},
           {"cache-control", "no-store"},
           {"x-accel-buffering", "no"}},  // or nginx would hold it back
          text + messages_for(news, cursor),
          http::Sequel{id_of(news.cursor), news.has_more}};
}

}  // namespace

void add_stream_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/stream", [&](const Call& call) { return next_piece(manager.store, call); });
}

}  // namespace tutti::api
