#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

#include "api/http/growing_pool.hpp"
#include "plugins/common/address_policy.hpp"
#include "storage/webhooks.hpp"

namespace tutti::api {

/// Sends what the store has queued for webhooks, each at least once. A webhook gets one message at
/// a time, so one that is slow holds up only its own.
class Courier {
 public:
  Courier(const Webhooks& webhooks, AddressPolicy policy);

  /// The store may have queued more. Never blocks.
  void wake();

 private:
  void dispatch(const std::stop_token& stop);
  /// Says when to look again.
  Time start_what_is_due(const std::stop_token& stop);
  void deliver_what_is_due(Key webhook, const std::stop_token& stop);
  /// Empty for success.
  [[nodiscard]] std::string send(const Webhooks::Attempt& attempt,
                                 const std::stop_token& stop) const;

  Webhooks webhooks_;
  AddressPolicy policy_;

  std::mutex mutex_;  ///< Guards the next two.
  std::set<Key> busy_;
  bool is_woken_ = false;
  std::condition_variable_any woken_;

  http::GrowingPool senders_;
  std::jthread thread_;  ///< Last, so that it stops first.
};

}  // namespace tutti::api
