#include "api/http/meter.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tutti::http {
namespace {

/// Peers must not be able to make new series.
std::string_view label_of(std::string_view method) {
  for (const std::string_view known :
       {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}) {
    if (method == known) return known;
  }
  return "other";
}

}  // namespace

std::string metric_heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

void Meter::count(std::string_view method, int status, std::chrono::duration<double> taken) {
  const auto bucket = std::ranges::lower_bound(bounds, taken.count()) - bounds.begin();
  const std::scoped_lock lock{mutex_};
  ++requests_[{label_of(method), status}];
  ++buckets_.at(static_cast<std::size_t>(bucket));
  seconds_ += taken.count();
}

std::string Meter::text() const {
  std::string text = metric_heading("tutti_http_connections", "gauge", "Open connections.");
  text += fmt::format("tutti_http_connections {}\n", connections.load());
  text += metric_heading("tutti_http_streams", "gauge", "Open event streams.");
  text += fmt::format("tutti_http_streams {}\n", streams.load());

  const std::scoped_lock lock{mutex_};
  text += metric_heading("tutti_http_requests_total", "counter", "Requests answered.");
  for (const auto& [labels, count] : requests_) {
    text += fmt::format("tutti_http_requests_total{{method=\"{}\",code=\"{}\"}} {}\n", labels.first,
                        labels.second, count);
  }
  constexpr std::string_view name = "tutti_http_request_duration_seconds";
  text += metric_heading(name, "histogram", "From a request's last byte to its answer's first.");
  std::int64_t count = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    count += buckets_.at(bucket);
    const std::string bound = bucket < bounds.size() ? fmt::to_string(bounds.at(bucket)) : "+Inf";
    text += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name, bound, count);
  }
  return text + fmt::format("{0}_sum {1}\n{0}_count {2}\n", name, seconds_, count);
}

}  // namespace tutti::http
