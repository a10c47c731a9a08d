#include "plugins/script/runner/groups.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <tuple>

#include <fcntl.h>
#include <sys/syscall.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "plugins/script/process/frames.hpp"

namespace tutti::runner {
namespace {

using namespace std::chrono_literals;

constexpr auto grace_period = 3s;

/// Nothing if it has gone, or is hidden from this user.
std::optional<ProcessInfo> look_up(pid_t id) {
  const std::string path = fmt::format("/proc/{}/stat", id);
  const FileDescriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!file && (errno == EMFILE || errno == ENFILE || errno == ENOMEM)) {
    throw system_failure("open " + path);
  }
  std::array<char, 1024> buffer;
  const ssize_t size = ::read(file.get(), buffer.data(), buffer.size());
  if (size <= 0) return std::nullopt;

  // The program's name, in brackets, may hold anything. proc(5) numbers the field after it 3.
  const std::string_view text{buffer.data(), static_cast<std::size_t>(size)};
  const Frame fields = split(trim(text.substr(text.rfind(')') + 1)), " ");
  const auto field = [&](std::size_t number) { return number_at(fields, number - 3); };
  const bool has_other_threads = field(20) > 1;
  return ProcessInfo{.id = id,
                     .parent = static_cast<pid_t>(field(4)),
                     .group = static_cast<pid_t>(field(5)),
                     .session = static_cast<pid_t>(field(6)),
                     .started = field(22),
                     .is_zombie = (fields[0] == "Z" || fields[0] == "X") && !has_other_threads};
}

/// Signals that very process or none: the handle is taken first, and then checked.
void send_signal(const ProcessInfo& process, int signal) {
  const FileDescriptor handle{static_cast<int>(::syscall(SYS_pidfd_open, process.id, 0))};
  const std::optional<ProcessInfo> now = look_up(process.id);
  if (!now || now->started != process.started) return;
  if (handle) {
    ::syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0);
  } else {
    ::kill(process.id, signal);  // before Linux 5.3
  }
}

}  // namespace

std::int64_t ticks_now() {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  const std::int64_t per_second = ::sysconf(_SC_CLK_TCK);
  return now.tv_sec * per_second + now.tv_nsec * per_second / 1'000'000'000;
}

ProcessTable::ProcessTable() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry{"/proc", error}, end; !error && entry != end;
       entry.increment(error)) {
    const pid_t id = std::atoi(entry->path().filename().c_str());
    if (const std::optional<ProcessInfo> process = id > 0 ? look_up(id) : std::nullopt) {
      processes_.emplace(id, *process);
      by_group_.emplace(process->group, id);
      by_parent_.emplace(process->parent, id);
    }
  }
  if (error) throw unavailable("cannot read /proc: " + error.message());
}

std::vector<ProcessInfo> ProcessTable::members(const Group& group) const {
  for (const pid_t number : {group.id, group.session}) {
    const auto bearer = processes_.find(number);
    if (bearer != processes_.end() && bearer->second.started > group.alive_at) return {};
  }
  std::vector<ProcessInfo> found = living(by_group_, group.id);
  std::erase_if(found, [&](const ProcessInfo& member) { return member.session != group.session; });
  // So that a shell is signalled before its command, and does not go on to the next.
  std::sort(found.begin(), found.end(), [](const ProcessInfo& left, const ProcessInfo& right) {
    return std::tie(left.started, left.id) < std::tie(right.started, right.id);
  });
  return found;
}

std::vector<ProcessInfo> ProcessTable::children(pid_t parent) const {
  return living(by_parent_, parent);
}

std::vector<ProcessInfo> ProcessTable::living(const Index& index, pid_t key) const {
  std::vector<ProcessInfo> found;
  for (auto [entry, end] = index.equal_range(key); entry != end; ++entry) {
    const ProcessInfo& process = processes_.at(entry->second);
    if (!process.is_zombie) found.push_back(process);
  }
  return found;
}

bool Termination::advance(const ProcessTable& table, pid_t unreaped_child) {
  follow_children(table);
  std::erase_if(groups_, [&](const Group& group) { return table.members(group).empty(); });

  std::vector<int> signals;
  if (!std::exchange(warned_, true)) {
    signals = {SIGTERM, SIGCONT};
  } else if (Clock::now() - begun_ >= grace_period) {
    signals = {SIGKILL};
  }
  for (const int signal : signals) {
    for (const Group& group : groups_) {
      if (group.id == unreaped_child) {
        ::killpg(group.id, signal);
      } else {
        for (const ProcessInfo& member : table.members(group)) send_signal(member, signal);
      }
    }
  }
  return groups_.empty();
}

Clock::time_point Termination::next_look() const {
  const Clock::time_point now = Clock::now();
  const Clock::time_point next = now + std::clamp<Clock::duration>((now - begun_) / 2, 5ms, 250ms);
  return now < begun_ + grace_period ? std::min(next, begun_ + grace_period) : next;
}

bool Termination::is_overdue() const {
  return Clock::now() - begun_ > grace_period + 20s;
}

void Termination::follow_children(const ProcessTable& table) {
  for (std::size_t index = 0; index < groups_.size(); ++index) {  // it grows meanwhile
    for (const ProcessInfo& member : table.members(groups_[index])) {
      for (const ProcessInfo& child : table.children(member.id)) {
        const auto is_childs = [&](const Group& group) { return group.id == child.group; };
        if (child.group == child.id && child.session == member.session &&
            std::none_of(groups_.begin(), groups_.end(), is_childs)) {
          groups_.push_back({.id = child.id, .session = child.session, .alive_at = child.started});
        }
      }
    }
  }
}

}  // namespace tutti::runner
