#pragma once

#include <string>
#include <string_view>

#include "core/ordered_map.hpp"
#include "core/time.hpp"
#include "storage/webhooks.hpp"

// What a webhook is sent. The headers and the secret's form are those of Standard Webhooks.

namespace tutti::api {

[[nodiscard]] std::string new_webhook_secret();

/// Throws Error unless it is `whsec_` and at least 24 bytes in base64.
void check_webhook_secret(std::string_view secret);

/// The same in each attempt, so that a receiver can tell a repeat.
[[nodiscard]] std::string message_id(const DeliveryRecord& delivery);

struct WebhookMessage {
  OrderedMap<std::string> headers;
  std::string body;
};

[[nodiscard]] WebhookMessage signed_message(const DeliveryRecord& delivery, std::string_view secret,
                                            Time now);

}  // namespace tutti::api
