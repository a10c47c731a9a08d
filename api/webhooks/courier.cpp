#include "api/webhooks/courier.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "api/webhooks/message.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti::api {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_senders = 16;
constexpr int most_attempts = 30;
constexpr Duration timeout = 10s;
constexpr Duration lease = timeout + 5s;

/// 1 s, 4 s, 16 s and so on, up to an hour.
Duration pause_after(int attempts) {
  return std::min<Duration>(1s * (1 << 2 * std::min(attempts - 1, 6)), 1h);
}

void complain(const std::exception& error) {
  log(LogLevel::warning, fmt::format("webhooks have to wait: {}", error.what()));
}

}  // namespace

Courier::Courier(const Webhooks& webhooks, AddressPolicy policy)
    : webhooks_{webhooks}, policy_{std::move(policy)}, thread_{[this](const std::stop_token& stop) {
        dispatch(stop);
      }} {}

void Courier::wake() {
  const std::scoped_lock lock{mutex_};
  if (!std::exchange(is_woken_, true)) woken_.notify_one();
}

void Courier::dispatch(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const Time next = start_what_is_due(stop);
    std::unique_lock lock{mutex_};
    woken_.wait_for(lock, stop, 100ms, [] { return false; });  // However busy the store is.
    woken_.wait_for(lock, stop, next - current_time(), [this] { return is_woken_; });
    is_woken_ = false;
  }
}

Time Courier::start_what_is_due(const std::stop_token& stop) {
  const Time now = current_time();
  const Time latest = now + 10s;  // Nobody tells us what another process has queued.
  try {
    for (const Webhooks::Due& due : webhooks_.agenda()) {
      if (due.at > now) return std::min(due.at, latest);
      const std::scoped_lock lock{mutex_};
      if (busy_.contains(due.webhook) || busy_.size() == most_senders) continue;
      senders_.run([this, due, stop] { deliver_what_is_due(due.webhook, stop); });
      busy_.insert(due.webhook);
    }
  } catch (const std::exception& error) {
    complain(error);
  }
  return latest;
}

void Courier::deliver_what_is_due(Key webhook, const std::stop_token& stop) {
  bool store_works = true;
  try {
    // A failure gives the sender's place to others.
    for (bool succeeded = true; succeeded && !stop.stop_requested();) {
      auto attempt = webhooks_.begin_attempt(webhook, current_time(), current_time() + lease);
      if (!attempt) break;
      DeliveryRecord& delivery = attempt->delivery;
      delivery.error = send(*attempt, stop);
      succeeded = delivery.error.empty();
      if (succeeded || delivery.attempts >= most_attempts) {
        delivery.state = succeeded ? "delivered" : "failed";
        delivery.due_at.reset();
      } else {
        delivery.due_at = current_time() + pause_after(delivery.attempts);
      }
      webhooks_.end_attempt(delivery);
      if (delivery.state == "failed") {
        log(LogLevel::warning,
            fmt::format("giving up on a message to webhook '{}' of tenant '{}': {}",
                        attempt->webhook.id, attempt->webhook.ownership.tenant, delivery.error));
      }
    }
  } catch (const std::exception& error) {
    complain(error);
    store_works = false;
  }
  {
    const std::scoped_lock lock{mutex_};
    busy_.erase(webhook);
  }
  if (store_works) wake();
}

std::string Courier::send(const Webhooks::Attempt& attempt, const std::stop_token& stop) const {
  const WebhookMessage message =
      signed_message(attempt.delivery, attempt.webhook.secret, current_time());
  HttpClient client{
      {.may_connect = [this](const std::string& address) { return policy_.allows(address); }}};
  try {
    const HttpReply reply = client.send({.method = "POST",
                                         .url = attempt.webhook.url,
                                         .headers = message.headers,
                                         .body = message.body,
                                         .timeout = timeout,
                                         .max_size = std::size_t{1} << 20,
                                         .stop = stop});
    return reply.status / 100 == 2 ? "" : fmt::format("the receiver answered {}", reply.status);
  } catch (const Error& error) {
    // A URL's path is often a secret, and this is stored in the clear.
    const std::string cause =
        replace_all(error.what(), printable_url(attempt.webhook.url), "the URL");
    const bool is_barred = error.kind() == Error::Kind::forbidden;
    return is_barred ? cause + "; see --allow-webhooks-to" : cause;
  }
}

}  // namespace tutti::api
