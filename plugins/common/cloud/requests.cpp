#include "plugins/common/cloud/requests.hpp"

#include <charconv>
#include <ctime>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/pause.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "plugins/common/http_pool.hpp"
#include "plugins/common/urls.hpp"

namespace tutti::cloud {
namespace {

using namespace std::chrono_literals;
using Verdict = Dialect::Verdict;

// An attempt starts from the top, so one that gave up at the first hiccup might never get far.
constexpr int quick_repeats = 3;
constexpr Duration first_pause = 50ms;
constexpr Duration longest_pause_on_a_thread = 200ms;

constexpr Duration patience_with_throttling = 15min;
constexpr Duration patience_with_failures = 30s;
constexpr Duration longest_retry_after = 1h;
constexpr std::size_t longest_explanation = 1000;

struct Trouble {
  std::string message;
  bool had_no_effect = false;
  Duration patience = patience_with_failures;
  std::optional<Duration> delay;
};

std::variant<HttpReply, Trouble> send_once(const Dialect& dialect, const HttpCall& call) {
  HttpReply reply;
  try {
    reply = shared_http_pool().send(dialect.tls, call);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::unavailable || call.stop.stop_requested()) throw;
    // A wrong address should show at once; the operation's retries cover a cloud that is down.
    if (error.code() == not_connected) return Trouble{error.what(), true, 0s};
    return Trouble{error.what()};
  }
  const Verdict verdict = dialect.judge ? dialect.judge(reply) : usual_verdict(reply);
  if (verdict == Verdict::answered) return reply;
  const std::optional<Duration> delay = retry_after(reply);
  const bool throttled = verdict == Verdict::throttled;
  return Trouble{describe(dialect, call, reply), throttled,
                 throttled || delay ? patience_with_throttling : patience_with_failures, delay};
}

bool had_no_effect(const std::variant<HttpReply, Trouble>& result) {
  const auto* reply = std::get_if<HttpReply>(&result);
  return reply != nullptr ? reply->status / 100 == 4 : std::get<Trouble>(result).had_no_effect;
}

}  // namespace

Verdict usual_verdict(const HttpReply& reply) {
  // OpenStack's rate limit can be a 413. So can a full quota, but that names no time to retry.
  if (reply.status == 429 || (reply.status == 413 && retry_after(reply) > Duration{})) {
    return Verdict::throttled;
  }
  const bool failing = reply.status == 500 || (reply.status >= 502 && reply.status <= 504);
  return failing ? Verdict::failing : Verdict::answered;
}

HttpReply send(Attempt& attempt, const Dialect& dialect, HttpCall call, bool repeatable) {
  if (attempt.settings.offline && !is_loopback_url(call.url)) {
    refuse(fmt::format("cannot {} {}: with --offline, a cloud must be on loopback", call.method,
                       printable_url(call.url)));
  }
  call.stop = attempt.context.stop_token();
  call.at_most_once = call.at_most_once || (call.method == "POST" && !repeatable);
  const int changes = call.method == "GET" || call.method == "HEAD" ? 0 : 1;
  for (int repeats = 0;; ++repeats) {
    // Counted first, because a stop or a reply past its limit throws.
    attempt.possible_changes += changes;
    std::variant<HttpReply, Trouble> result = send_once(dialect, call);
    if (had_no_effect(result)) attempt.possible_changes -= changes;
    if (auto* reply = std::get_if<HttpReply>(&result)) return std::move(*reply);
    const Trouble& trouble = std::get<Trouble>(result);
    const Duration delay = std::max(trouble.delay.value_or(0s), first_pause * (1 << repeats));
    if (repeats == quick_repeats || delay > longest_pause_on_a_thread ||
        (call.at_most_once && !trouble.had_no_effect)) {
      attempt.back_off(trouble.message, trouble.patience, trouble.delay);
    }
    pause_unless_stopped(delay, call.stop);
  }
}

bool succeeded(const HttpReply& reply) {
  return reply.status >= 200 && reply.status < 300;
}

std::string describe(const Dialect& dialect, const HttpCall& call, const HttpReply& reply) {
  const std::string words = dialect.explain ? dialect.explain(reply) : reply.body;
  const std::string_view start = trim(words).substr(0, longest_explanation);
  return to_printable_utf8(fmt::format("{} {} answered {}{}{}", call.method,
                                       printable_url(call.url), reply.status,
                                       start.empty() ? "" : ": ", start));
}

std::optional<Duration> retry_after(const HttpReply& reply) {
  const std::string* text = reply.headers.find("retry-after");
  if (text == nullptr) return std::nullopt;
  double seconds = 0;
  if (std::tm date{}; ::strptime(text->c_str(), "%a, %d %b %Y %H:%M:%S GMT", &date) != nullptr) {
    seconds = std::difftime(::timegm(&date), std::time(nullptr));
  } else if (std::from_chars(text->data(), text->data() + text->size(), seconds).ec !=
             std::errc{}) {
    return std::nullopt;
  }
  return std::min(from_seconds(seconds), longest_retry_after);
}

}  // namespace tutti::cloud
