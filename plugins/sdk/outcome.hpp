#pragma once

#include <optional>
#include <string>
#include <utility>

#include "core/time.hpp"
#include "core/value.hpp"

namespace tutti {

/// How one attempt at an operation ended.
struct Outcome {
  enum class Kind { done, pending, retry, failed, fatal };

  Kind kind = Kind::done;
  Value result;
  std::string message;
  std::optional<Duration> delay;     ///< Replaces the retry interval, this once.
  std::optional<Duration> patience;  ///< For `pending`: how long in all before it is a failure.

  [[nodiscard]] static Outcome done(Value result = {}) { return {.result = std::move(result)}; }

  /// Something outside is not ready: call again after `delay`. It holds no thread and spends no
  /// retries. Patience counts from the first of a run of such answers.
  [[nodiscard]] static Outcome pending(std::string waiting_for, Duration delay,
                                       std::optional<Duration> patience = std::nullopt) {
    return {Kind::pending, {}, std::move(waiting_for), delay, patience};
  }

  /// The operation asks for another attempt, which spends one retry.
  [[nodiscard]] static Outcome retry(std::string reason,
                                     std::optional<Duration> delay = std::nullopt) {
    return {Kind::retry, {}, std::move(reason), delay};
  }

  /// An error that another attempt may not meet.
  [[nodiscard]] static Outcome failed(std::string cause,
                                      std::optional<Duration> delay = std::nullopt) {
    return {Kind::failed, {}, std::move(cause), delay};
  }

  /// An error that is not worth another attempt.
  [[nodiscard]] static Outcome fatal(std::string cause) {
    return {Kind::fatal, {}, std::move(cause)};
  }
};

}  // namespace tutti
