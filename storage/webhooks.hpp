#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "storage/common.hpp"
#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

struct WebhookRecord {
  Key key = 0;
  std::string id;
  Ownership ownership;

  // Which executions it is told of. Empty means any.
  std::string deployment_id;
  std::string workflow;
  Strings statuses;

  std::string url;
  std::string secret;
};

/// One message to a webhook. The transaction that ends an execution makes it.
struct DeliveryRecord {
  Key key = 0;
  Key webhook = 0;
  Time created_at;
  Map execution;      ///< With the fields of the REST API.
  std::string state;  ///< "pending", "delivered" or "failed"
  int attempts = 0;
  std::optional<Time> due_at;  ///< Of the next attempt, while it is pending.
  std::string error;           ///< Of the last attempt.
};

class Webhooks : public Table {
 public:
  using Table::Table;

  /// A taken id is a conflict.
  void add(const WebhookRecord& webhook);
  /// Stores all but its id and ownership.
  void save(const WebhookRecord& webhook);
  /// Takes its deliveries with it.
  void remove(Key webhook);

  [[nodiscard]] WebhookRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] Page<WebhookRecord> list(const Reach& reach, const ListQuery& query) const;
  [[nodiscard]] Page<DeliveryRecord> deliveries(Key webhook, ListQuery query) const;

  struct Due {
    Key webhook = 0;
    Time at;
  };
  /// Each webhook that has something pending, the most urgent first.
  [[nodiscard]] std::vector<Due> agenda() const;

  struct Attempt {
    WebhookRecord webhook;
    DeliveryRecord delivery;
  };
  /// Counts an attempt of the webhook's first delivery that is due, and leaves it to the caller
  /// until `lease_end`. After that it is due again, so a crash loses nothing.
  [[nodiscard]] std::optional<Attempt> begin_attempt(Key webhook, Time now, Time lease_end);

  /// Stores its state, due time and error, unless another attempt has begun since.
  void end_attempt(const DeliveryRecord& delivery);
};

}  // namespace tutti
