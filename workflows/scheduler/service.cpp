#include "workflows/scheduler/service.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "storage/fence.hpp"
#include "storage/scheduler_role.hpp"
#include "workflows/scheduler/membership.hpp"
#include "workflows/scheduler/perform.hpp"
#include "workflows/scheduler/pulse.hpp"
#include "workflows/scheduler/scheduler.hpp"
#include "workflows/scheduler/worker_pool.hpp"

namespace tutti {

/// Only the loop's thread touches the Scheduler; the others post to it. Whatever they post during
/// one commit goes into the next together.
class SchedulerService::Loop {
 public:
  using Message = std::function<void(Scheduler&, Time now)>;

  Loop(const Path& folder, const std::string& holder, Store& store, const Registry& registry,
       SchedulerOptions options)
      : folder_{folder},
        role_{folder, holder},
        options_{std::move(options)},
        surroundings_{store, registry, options_},
        scheduler_{surroundings_, [this](Attempt attempt) { start_attempt(std::move(attempt)); }} {}

  void start() {
    if (Cluster* cluster = surroundings_.store.cluster()) {
      membership_.emplace(*cluster, folder_, options_,
                          [this](Key execution) { attend(execution); });
      locks_.share_with(*membership_);
    }
    const std::scoped_lock lock{mutex_};
    scheduler_.attend_to_all();
    running_ = true;
    thread_ = std::jthread{[this] { run(); }};
    listener_ = std::jthread{[this](const std::stop_token& stop) { listen(stop); }};
  }

  void post(Message message) {
    const std::scoped_lock lock{mutex_};
    inbox_.push_back(std::move(message));
    posted_.notify_one();
  }

  void attend(Key execution) {
    post([execution](Scheduler& scheduler, Time /*now*/) { scheduler.attend(execution); });
  }

  void stop(Duration grace) {
    post([grace](Scheduler& scheduler, Time now) { scheduler.wind_down(now + grace); });
    if (membership_) membership_->take_no_more();
    std::unique_lock lock{mutex_};
    stopped_.wait(lock, [&] { return !running_; });
  }

 private:
  void run() {
    while (true) {
      // Before the commit that starts an attempt: a later tenure says nothing of that execution.
      if (membership_) tenure_ = membership_->tenure();
      scheduler_pulse.work();
      const Time now = current_time();
      const std::optional<Time> next = scheduler_.step(now);
      if (next != now && scheduler_.has_wound_down(now)) break;
      for (const Message& message : receive(next)) message(scheduler_, current_time());
    }
    scheduler_pulse.rest();
    const std::scoped_lock lock{mutex_};
    running_ = false;
    stopped_.notify_all();
  }

  std::vector<Message> receive(std::optional<Time> deadline) {
    std::unique_lock lock{mutex_};
    const auto has_mail = [&] { return !inbox_.empty(); };
    scheduler_pulse.rest();
    if (deadline) {
      posted_.wait_until(lock, *deadline, has_mail);
    } else {
      posted_.wait(lock, has_mail);
    }
    scheduler_pulse.work();
    return std::exchange(inbox_, {});
  }

  /// Another process, such as `tutti cancel`, rings when it has changed an execution.
  void listen(const std::stop_token& stop) {
    const std::stop_callback wake{stop, [this] { role_.ring_own(); }};
    for (role_.wait_for_ring(); !stop.stop_requested(); role_.wait_for_ring()) {
      post([](Scheduler& scheduler, Time /*now*/) { scheduler.attend_to_all(); });
      if (options_.on_ring) options_.on_ring();
    }
  }

  void start_attempt(Attempt attempt) {
    workers_.run([this, attempt = std::move(attempt), tenure = tenure_] {
      const AttemptId id = attempt.id();
      AttemptReport report = perform_in_tenure(attempt, tenure, [&](Event event) {
        post([id, event = std::move(event)](Scheduler& scheduler, Time now) mutable {
          event.at = now;
          scheduler.add_event(id, std::move(event));
        });
      });
      post([id, report = std::move(report)](Scheduler& scheduler, Time now) mutable {
        scheduler.finish(id, std::move(report), now);
      });
    });
  }

  /// An attempt that the lease's lapse stops has not failed: it runs again, here or elsewhere.
  AttemptReport perform_in_tenure(Attempt attempt, const std::stop_token& tenure,
                                  const EventSink& sink) {
    if (!membership_) return perform(attempt, surroundings_, locks_, sink);
    std::stop_source either;
    const auto stop = [&] { either.request_stop(); };
    membership_->check_tenure();
    const LeaseScope fence{attempt.stage->lease};
    const std::stop_callback on_lapse{tenure, stop};
    const std::stop_callback on_request{std::exchange(attempt.stop, either.get_token()), stop};
    AttemptReport report = perform(attempt, surroundings_, locks_, sink);
    if (tenure.stop_requested() && report.outcome.kind != Outcome::Kind::done) {
      report.outcome = Outcome::pending("the manager's lease lapsed", std::chrono::seconds{1});
    }
    return report;
  }

  Path folder_;
  SchedulerRole role_;
  SchedulerOptions options_;
  Surroundings surroundings_;
  NamedLocks locks_;
  Scheduler scheduler_;
  std::stop_token tenure_;  ///< As of the step in progress.

  std::mutex mutex_;  ///< Guards the inbox and `running_`.
  std::condition_variable posted_;
  std::condition_variable stopped_;
  std::vector<Message> inbox_;
  bool running_ = false;

  // Last, so that they end before what they use.
  std::optional<Membership> membership_;
  WorkerPool workers_;
  std::jthread thread_;
  std::jthread listener_;
};

SchedulerService::SchedulerService(const Path& folder, const std::string& holder, Store& store,
                                   const Registry& registry, SchedulerOptions options)
    : loop_{std::make_unique<Loop>(folder, holder, store, registry, std::move(options))} {}

SchedulerService::~SchedulerService() {
  stop(Duration{});
}

void SchedulerService::start() {
  loop_->start();
}

void SchedulerService::attend(Key execution) {
  loop_->attend(execution);
}

void SchedulerService::stop(Duration grace) {
  loop_->stop(grace);
}

}  // namespace tutti
