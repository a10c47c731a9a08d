#include "api/webhooks/message.hpp"

#include <utility>

#include <sodium.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/version.hpp"
#include "plugins/common/encoding.hpp"

namespace tutti::api {
namespace {

constexpr std::string_view secret_prefix = "whsec_";

std::string key_of(std::string_view secret) {
  constexpr std::size_t least_size = 24;
  std::optional<std::string> key;
  if (secret.starts_with(secret_prefix)) key = from_base64(secret.substr(secret_prefix.size()));
  if (!key || key->size() < least_size) {
    throw invalid("'secret' must be whsec_ and then at least 24 bytes in base64");
  }
  return *key;
}

std::string hmac_sha256(std::string_view key, std::string_view text) {
  const auto bytes = [](std::string_view view) {
    return reinterpret_cast<const unsigned char*>(view.data());
  };
  std::string code(crypto_auth_hmacsha256_BYTES, '\0');
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, bytes(key), key.size());
  crypto_auth_hmacsha256_update(&state, bytes(text), text.size());
  crypto_auth_hmacsha256_final(&state, reinterpret_cast<unsigned char*>(code.data()));
  return code;
}

}  // namespace

std::string new_webhook_secret() {
  std::string key(crypto_auth_hmacsha256_KEYBYTES, '\0');
  randombytes_buf(key.data(), key.size());
  return std::string{secret_prefix} + to_base64(key);
}

void check_webhook_secret(std::string_view secret) {
  key_of(secret);
}

std::string message_id(const DeliveryRecord& delivery) {
  return fmt::format("{}-{}", delivery.execution.get("id").as_string(), delivery.key);
}

WebhookMessage signed_message(const DeliveryRecord& delivery, std::string_view secret, Time now) {
  const std::string id = message_id(delivery);
  const std::string seconds =
      std::to_string(std::chrono::floor<std::chrono::seconds>(now).time_since_epoch().count());
  std::string body = to_json(Map{{"type", "execution.ended"},
                                 {"timestamp", format_time(delivery.created_at)},
                                 {"data", delivery.execution}});
  const std::string code = hmac_sha256(key_of(secret), fmt::format("{}.{}.{}", id, seconds, body));
  return {{{"content-type", "application/json"},
           {"user-agent", fmt::format("tutti/{}", version())},
           {"webhook-id", id},
           {"webhook-timestamp", seconds},
           {"webhook-signature", "v1," + to_base64(code)}},
          std::move(body)};
}

}  // namespace tutti::api
