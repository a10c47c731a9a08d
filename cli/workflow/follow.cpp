#include "cli/workflow/follow.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include <fmt/format.h>

#include "cli/client/executions.hpp"
#include "cli/local/setup.hpp"
#include "cli/terminal/live_area.hpp"
#include "cli/terminal/signals.hpp"
#include "cli/views/events.hpp"
#include "cli/views/progress.hpp"
#include "core/error.hpp"

namespace tutti::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Between two looks. The API answers at once when the execution ends, so no run waits this out.
constexpr Duration frame = 125ms;
/// How long a daemon may be away, as it is when it restarts.
constexpr Duration patience = 30s;
constexpr std::size_t events_per_page = 1000;

class Follower {
 public:
  Follower(Client& client, const Arguments& arguments, Value execution, std::int64_t cursor)
      : client_{client},
        output_{narration(arguments)},
        area_{output_},
        detail_{arguments.verbose       ? EventDetail::all
                : output_.is_terminal() ? EventDetail::live
                                        : EventDetail::progress},
        grace_{shutdown_grace(arguments)},
        execution_{std::move(execution)},
        cursor_{cursor} {}

  Value run() {
    while (true) {
      const auto next_frame = Clock::now() + frame;
      try {
        if (step()) return execution_;
      } catch (const Error& error) {
        if (!tolerate(error)) throw;
      }
      std::this_thread::sleep_until(next_frame);
    }
  }

 private:
  /// Gives whether to stop.
  bool step() {
    obey_interrupts();
    const bool must_leave = obey_terminations();
    execution_ = client_.get(execution_path(execution_),
                             {{"_wait", fmt::format("{}", to_seconds(must_leave ? 0s : frame))}});
    // A cancel leaves operations running; they are read before the events that they end with.
    const bool is_over = has_ended(execution_) && !has_operations_to_wait_for();
    while (show_events()) obey_interrupts();
    failing_since_.reset();
    return is_over || must_leave;
  }

  bool has_operations_to_wait_for() {
    if (execution_["status"] != "cancelled") return false;
    const bool is_ours_to_see_out = interrupts_obeyed_ > 0 || client_.is_embedded();
    return is_ours_to_see_out && activity_of(client_, execution_, 1).running.total > 0;
  }

  /// Gives whether there may be more.
  bool show_events() {
    const std::int64_t last_stored = last_event(client_, execution_);
    const List events = last_stored > cursor_ ? next_events() : List{};
    const bool is_full = events.size() == events_per_page;
    if (output_.is_terminal() && (!events.empty() || Clock::now() > activity_read_ + 1s)) {
      activity_ =
          activity_of(client_, execution_, std::clamp<std::size_t>(output_.size().rows / 4, 1, 8));
      activity_read_ = Clock::now();
    }
    if (!events.empty()) cursor_ = events.back()["sequence"].as_integer();
    // So that those which were left out are not looked through again.
    if (!is_full) cursor_ = std::max(cursor_, last_stored);
    draw(event_lines(events, detail_));
    return is_full;
  }

  List next_events() {
    Query query{{"execution_id", execution_["id"].as_string()},
                {"_after", std::to_string(cursor_)},
                {"_size", std::to_string(events_per_page)},
                {"_include", shown_event_fields}};
    if (detail_ != EventDetail::all) query.emplace_back("is_verbose", "false");
    return client_.list("/events", std::move(query));
  }

  void draw(const Lines& lasting) {
    const auto elapsed = std::chrono::duration_cast<Duration>(Clock::now() - began_);
    Lines live{{}, progress_bar(execution_, elapsed, output_.size().columns)};
    append(live, activity_lines(activity_, current_time()));
    area_.draw(lasting, std::move(live));
  }

  void announce(std::string message) { draw({{{std::move(message), Style::yellow}}}); }

  void obey_interrupts() {
    const int count = interrupts();
    if (count == interrupts_obeyed_) return;
    interrupts_obeyed_ = count;
    try {
      client_.post(execution_path(execution_), Map{{"action", count == 1 ? "cancel" : "kill"}});
    } catch (const Error& error) {
      // It has just ended, or someone else is cancelling it.
      if (error.code() != "illegal_action_error") throw;
    }
    announce(count == 1 ? "Cancelling. Running operations may finish; Ctrl-C again kills them."
                        : "Killing the running operations.");
  }

  /// Gives whether it is time to go.
  bool obey_terminations() {
    if (terminations() == 0) return false;
    if (!client_.is_embedded()) return true;
    if (!shutdown_.valid()) {
      announce(
          fmt::format("Stopping. Running operations have {} to finish.", format_duration(grace_)));
      shutdown_ = std::async(std::launch::async, [this] { client_.shut_down(grace_); });
    }
    if (terminations() > 1) client_.shut_down(0s);
    return shutdown_.wait_for(0s) == std::future_status::ready;
  }

  bool tolerate(const Error& error) {
    if (error.kind() != Error::Kind::unavailable || interrupts() + terminations() > 0) return false;
    if (!failing_since_) {
      failing_since_ = Clock::now();
      announce(fmt::format("{}; trying again for {}.", error.what(), format_duration(patience)));
    }
    return Clock::now() < *failing_since_ + patience;
  }

  Client& client_;
  Output& output_;
  LiveArea area_;
  EventDetail detail_;
  Duration grace_;
  Value execution_;
  std::int64_t cursor_;
  Activity activity_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point activity_read_;
  std::optional<Clock::time_point> failing_since_;
  int interrupts_obeyed_ = 0;
  std::future<void> shutdown_;
};

}  // namespace

Output& narration(const Arguments& arguments) {
  return arguments.json ? err() : out();
}

Value follow(Client& client, const Arguments& arguments, Value execution, std::int64_t cursor) {
  return Follower{client, arguments, std::move(execution), cursor}.run();
}

}  // namespace tutti::cli
