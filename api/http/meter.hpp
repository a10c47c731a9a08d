#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace tutti::http {

/// The lines that begin a metric in Prometheus's text format.
[[nodiscard]] std::string metric_heading(std::string_view name, std::string_view type,
                                         std::string_view help);

/// Counts a server's traffic. For any thread.
class Meter {
 public:
  void count(std::string_view method, int status, std::chrono::duration<double> taken);

  /// In Prometheus's text format.
  [[nodiscard]] std::string text() const;

  std::atomic<std::size_t> connections = 0;
  std::atomic<std::size_t> streams = 0;

 private:
  static constexpr std::array bounds{0.001, 0.005, 0.02, 0.1, 0.5, 2.0, 10.0};

  mutable std::mutex mutex_;  ///< Guards all below.
  std::map<std::pair<std::string_view, int>, std::int64_t> requests_;
  std::array<std::int64_t, bounds.size() + 1> buckets_{};
  double seconds_ = 0;
};

}  // namespace tutti::http
