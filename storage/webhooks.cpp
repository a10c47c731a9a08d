#include "storage/webhooks.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "storage/cipher.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

/// Of those that are over, for each webhook.
constexpr int deliveries_kept = 100;

const sql::Listing webhook_listing{
    .columns =
        "w.key, w.id, w.tenant, w.created_by, w.visibility, w.created_at, w.deployment_id, "
        "w.workflow, w.statuses, w.definition",
    .from = "webhooks w",
    .owned = "w",
    .fields = {{"id", "w.id"}, {"deployment_id", "w.deployment_id"}, {"workflow_id", "w.workflow"}},
    .order = "w.id"};

const sql::Listing delivery_listing{
    .columns = "key, webhook, created_at, execution, state, attempts, due_at, error",
    .from = "deliveries",
    .fields = {{"state", "state"},
               {"webhook", "webhook", Type::integer},
               {"attempts", "attempts", Type::integer},
               {"created_at", "created_at", Type::time}},
    .order = "key"};

WebhookRecord read_webhook(Row& row, const Cipher& cipher) {
  WebhookRecord webhook{row.integer(), row.text(), read_ownership(row), row.text(), row.text()};
  webhook.statuses = split(row.bytes(), " ");
  std::erase(webhook.statuses, "");
  const Value definition = cipher.open_value(row.bytes());
  webhook.url = definition["url"].as_string();
  webhook.secret = definition["secret"].as_string();
  return webhook;
}

DeliveryRecord read_delivery(Row& row) {
  DeliveryRecord delivery{row.integer(),       row.integer(),
                          row.time(),          parse_json(to_printable_utf8(row.bytes())).as_map(),
                          row.text(),          row.small_integer(),
                          row.optional_time(), row.text()};
  for (const char* name : {"started_at", "ended_at"}) {
    const Value& time = delivery.execution.get(name);
    if (!time.is_null())
      delivery.execution.set(name, format_time(Time{Duration{time.as_integer()}}));
  }
  return delivery;
}

std::string definition_of(const WebhookRecord& webhook, const Cipher& cipher) {
  return cipher.seal_value(Map{{"url", webhook.url}, {"secret", webhook.secret}});
}

}  // namespace

void Webhooks::add(const WebhookRecord& webhook) {
  const Ownership& owner = webhook.ownership;
  database_.write([&](Transaction& db) {
    const std::int64_t added = db.execute(
        "INSERT INTO webhooks (tenant, id, created_by, visibility, created_at, deployment_id, "
        "workflow, statuses, definition) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        {owner.tenant, webhook.id, owner.created_by, owner.visibility, owner.created_at,
         webhook.deployment_id, webhook.workflow, join(webhook.statuses, " "),
         sql::Blob{definition_of(webhook, cipher_)}});
    if (added == 0) throw conflict(fmt::format("webhook '{}' already exists", webhook.id));
  });
}

void Webhooks::save(const WebhookRecord& webhook) {
  database_.write([&](Transaction& db) {
    const std::int64_t saved = db.execute(
        "UPDATE webhooks SET deployment_id = ?, workflow = ?, statuses = ?, definition = ? "
        "WHERE key = ?",
        {webhook.deployment_id, webhook.workflow, join(webhook.statuses, " "),
         sql::Blob{definition_of(webhook, cipher_)}, webhook.key});
    if (saved == 0) throw not_found("webhook", webhook.id);
  });
}

void Webhooks::remove(Key webhook) {
  database_.write(
      [&](Transaction& db) { db.execute("DELETE FROM webhooks WHERE key = ?", {webhook}); });
}

WebhookRecord Webhooks::get(const Reach& reach, const std::string& id) const {
  const auto read = [&](Row& row) { return read_webhook(row, cipher_); };
  return found(database_.read([&](Transaction& db) {
    return webhook_listing.find(db, reach, "w.id = ?", {id}, read);
  }),
               "webhook", id);
}

Page<WebhookRecord> Webhooks::list(const Reach& reach, const ListQuery& query) const {
  return webhook_listing.page(database_, reach, query,
                              [&](Row& row) { return read_webhook(row, cipher_); });
}

Page<DeliveryRecord> Webhooks::deliveries(Key webhook, ListQuery query) const {
  query.filters.set("webhook", {std::to_string(webhook)});
  return delivery_listing.page(database_, {}, query, read_delivery);
}

std::vector<Webhooks::Due> Webhooks::agenda() const {
  std::vector<Due> agenda;
  database_.read([&](Transaction& db) {
    db.for_each(
        "SELECT webhook, min(due_at) FROM deliveries WHERE due_at IS NOT NULL GROUP BY webhook "
        "ORDER BY 2",
        {}, [&](Row& row) {
          agenda.push_back({row.integer(), row.time()});
        });
  });
  return agenda;
}

std::optional<Webhooks::Attempt> Webhooks::begin_attempt(Key webhook, Time now, Time lease_end) {
  return database_.write([&](Transaction& db) -> std::optional<Attempt> {
    const std::optional<Key> key = db.integer(
        "UPDATE deliveries SET attempts = attempts + 1, due_at = ? WHERE key = (SELECT key "
        "FROM deliveries WHERE webhook = ? AND due_at <= ? ORDER BY due_at, key LIMIT 1) "
        "RETURNING key",
        {lease_end, webhook, now});
    if (!key) return std::nullopt;
    const auto read = [&](Row& row) { return read_webhook(row, cipher_); };
    return Attempt{found(webhook_listing.find(db, "w.key = ?", {webhook}, read), "webhook"),
                   found(delivery_listing.find(db, "key = ?", {key}, read_delivery), "delivery")};
  });
}

void Webhooks::end_attempt(const DeliveryRecord& delivery) {
  database_.write([&](Transaction& db) {
    db.execute(
        "UPDATE deliveries SET state = ?, due_at = ?, error = ? WHERE key = ? AND attempts = ?",
        {delivery.state, delivery.due_at, delivery.error, delivery.key, delivery.attempts});
    db.execute(
        "DELETE FROM deliveries WHERE webhook = ? AND due_at IS NULL AND key <= (SELECT key "
        "FROM deliveries WHERE webhook = ? AND due_at IS NULL ORDER BY key DESC LIMIT 1 OFFSET ?)",
        {delivery.webhook, delivery.webhook, deliveries_kept});
  });
}

}  // namespace tutti
