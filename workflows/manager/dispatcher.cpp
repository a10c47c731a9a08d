#include "workflows/manager/dispatcher.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "storage/scheduler_role.hpp"
#include "workflows/builtin/catalog.hpp"

namespace tutti {

using namespace std::chrono_literals;

Dispatcher::Dispatcher(const ManagerSettings& settings, Store& store, const Folders& folders,
                       const Registry& registry)
    : data_folder_{settings.data_folder}, store_{store} {
  if (settings.role == ManagerSettings::Role::observer) return;
  const bool is_daemon = settings.role == ManagerSettings::Role::daemon;
  SchedulerOptions options;
  if (settings.concurrency > 0) options.concurrency = settings.concurrency;
  options.plugin_concurrency = settings.executor_concurrency;
  options.run_all = is_daemon && store.cluster() == nullptr;
  options.manager_name = settings.manager_name;
  options.lease = settings.lease;
  options.find_workflow = find_workflow;
  options.blueprint_folder = [&store, &folders](const std::string& tenant, const std::string& id) {
    return folders.blueprint(store.blueprints.get(Reach{tenant}.with_globals(), id));
  };
  options.work_folder = [&folders](Key deployment) { return folders.work(deployment); };
  options.on_host_deleted = settings.on_host_deleted;
  options.on_end = [this](Key) { wake_waiters(); };
  options.on_ring = [this] {
    alarm_.wake();
    wake_waiters();
  };
  scheduler_.emplace(data_folder_, is_daemon ? "tutti serve" : "a tutti command", store, registry,
                     std::move(options));
}

void Dispatcher::keep_time_for(Alarm::Work run_due) {
  run_due_ = std::move(run_due);
}

void Dispatcher::start() {
  if (scheduler_) scheduler_->start();
  if (run_due_) alarm_.start(run_due_);
}

void Dispatcher::stop(Duration grace) {
  alarm_.stop();
  if (scheduler_) scheduler_->stop(grace);
  {
    const std::lock_guard lock{mutex_};
    stopped_ = true;
  }
  wake_waiters();
}

void Dispatcher::require_scheduler() const {
  if (!scheduler_)
    throw conflict("this process only observes the data folder, and runs no workflow");
}

void Dispatcher::attend(Key execution) {
  if (store_.cluster() != nullptr) return;  // The database tells every manager.
  if (scheduler_) {
    scheduler_->attend(execution);
  } else {
    SchedulerRole::ring(data_folder_);
  }
  wake_waiters();  // a cancel can end an execution that the scheduler never saw
}

void Dispatcher::attend_to_schedules() {
  if (scheduler_) {
    alarm_.wake();
  } else {
    SchedulerRole::ring(data_folder_);
  }
}

ExecutionRecord Dispatcher::wait_for_end(Key execution, Duration patience) {
  using Clock = std::chrono::steady_clock;
  // Nobody tells us of an end that another process stores.
  const Duration between_looks = scheduler_ ? 1s : Duration{100ms};
  const auto deadline = Clock::now() + patience;
  std::unique_lock lock{mutex_};
  while (true) {
    const std::uint64_t seen = wakings_;
    lock.unlock();
    ExecutionRecord record = store_.executions.get(execution);
    lock.lock();
    if (has_ended(record.status) || stopped_ || Clock::now() >= deadline) return record;
    woken_.wait_until(lock, std::min(deadline, Clock::now() + between_looks),
                      [&] { return wakings_ != seen; });
  }
}

void Dispatcher::wake_waiters() {
  const std::lock_guard lock{mutex_};
  ++wakings_;
  woken_.notify_all();
}

}  // namespace tutti
