#include "plugins/ssh/remote.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/script/output.hpp"
#include "plugins/script/process/lines.hpp"
#include "plugins/ssh/failure.hpp"
#include "plugins/ssh/supervisor.hpp"

namespace tutti::ssh {
namespace {

constexpr Duration boot_poll_interval = std::chrono::seconds{2};
constexpr Duration least_boot_timeout = std::chrono::seconds{30};
constexpr Duration most_boot_timeout = std::chrono::minutes{10};

/// Who allows few retries wants to hear of a failure soon.
Duration default_boot_timeout(const OperationInfo& operation) {
  if (operation.max_retries < 0) return most_boot_timeout;
  return std::clamp(from_seconds(to_seconds(operation.retry_interval) * operation.max_retries),
                    least_boot_timeout, most_boot_timeout);
}

Outcome unreached(const OperationInfo& operation, const Job& job, std::string_view errors) {
  const Diagnosis diagnosis = diagnose(job.target, errors);
  if (diagnosis.kind == Diagnosis::Kind::fatal) return Outcome::fatal(diagnosis.message);

  // Only the first attempt waits, or every retry would add a boot's time.
  const Duration patience = job.boot_timeout.value_or(default_boot_timeout(operation));
  if (diagnosis.kind == Diagnosis::Kind::not_up && operation.retry_number == 0 &&
      patience > Duration{}) {
    return Outcome::pending(diagnosis.message, std::min(boot_poll_interval, patience), patience);
  }
  return Outcome::failed(diagnosis.message);
}

Path work_folder(const Path& home, const OperationContext& context) {
  const auto safe = [](std::string_view name) { return replace_all(name, "/", "_"); };
  return home / ".tutti" / safe(context.execution().tenant) /
         safe(context.execution().deployment_id) / safe(context.operation().plugin);
}

}  // namespace

Remote::Remote(const ScriptSettings& settings, FilePolicy file_policy)
    : fetch_policy_{settings.fetch_policy},
      file_policy_{std::move(file_policy)},
      runner_{make_runner(settings)},
      known_hosts_{settings.data_folder},
      pool_{known_hosts_} {}

Script Remote::script_of(OperationContext& context, const Strings& own_inputs) const {
  return prepare_script(context, runner_, fetch_policy_, own_inputs);
}

Outcome Remote::run(OperationContext& context, Job job, const std::vector<Script>& scripts) {
  load_credentials(job.target, file_policy_, context);
  if (job.sudo && !job.sudo->password.empty()) context.hide(job.sudo->password);
  if (const InstanceContext* host = context.instance().host()) {
    known_hosts_.note_use(*host, job.target);
  }

  Outcome outcome;
  std::size_t finished = 0;
  try {
    const std::shared_ptr<Connection> connection = pool_.connect(job.target, context.stop_token());
    const auto turn = connection->take_turn(job.max_workers, context.stop_token());
    for (; finished < scripts.size() && outcome.kind == Outcome::Kind::done; ++finished) {
      outcome = run_one(context, job, *connection, scripts[finished]);
    }
  } catch (const SessionFailure& failure) {
    // Running the earlier scripts again must cost a retry, or one that reboots would do so forever.
    if (finished > 0) job.boot_timeout = Duration{};
    return unreached(context.operation(), job, failure.what());
  }
  return outcome;
}

Outcome Remote::run_one(OperationContext& context, const Job& job, const Connection& connection,
                        const Script& script) const {
  ScriptOutput output{context, script.process.log_stdout, script.process.log_stderr};
  OutputLines lines{[&](Stream stream, std::string_view line) { output.add(stream, line); }};
  Supervisor supervisor{
      [&] { return connection.open_shell(); },
      {.key = context.operation().idempotency_key,
       .base_folder = job.base_folder,
       .sudo = job.sudo,
       .stop = context.stop_token(),
       .on_output = [&](Stream stream, std::string_view bytes) { lines.feed(stream, bytes); }}};

  const Launch launch =
      plan_launch(script, supervisor.folder(), job.launch, supervisor.ctx_program());
  if (!launch.dropped.empty()) {
    context.log(LogLevel::warning,
                "no shell variable can have these names, so the script does not get them: " +
                    join(launch.dropped, ", "));
  }
  supervisor.stage(launch.files);

  CtxSession session{context, runner_, supervisor.folder().parent_path(),
                     work_folder(supervisor.home(), context)};
  std::optional<ProcessExit> exit = supervisor.run(
      launch.text, [&](const Strings& arguments) { return session.answer(arguments); },
      job.timeout);
  lines.finish();

  const std::string title = fmt::format("{} on {}", script.title, job.target.endpoint());
  if (!exit) {
    // A script may well ask for a retry, and then reboot its host.
    const std::string errors = script.process.log_stderr ? last_words(supervisor.errors()) : "";
    return session.verdict().value_or(Outcome::failed(fmt::format(
        "the session ended while running {}{}{}", title, errors.empty() ? "" : ": ", errors)));
  }
  const bool has_exited = exit->cause == ProcessExit::Cause::exited;
  if (has_exited && job.ignore_status && exit->code != 0) {
    context.log(LogLevel::warning, fmt::format("{} {}", title, describe(*exit)));
    exit->code = 0;
  }
  Outcome outcome = script_outcome(title, *exit, session, output);
  if (has_exited && outcome.kind == Outcome::Kind::failed && !session.verdict() &&
      std::count(job.fatal_statuses.begin(), job.fatal_statuses.end(), exit->code) > 0) {
    outcome.kind = Outcome::Kind::fatal;
  }
  return outcome;
}

}  // namespace tutti::ssh
