#include "plugins/script/runner/ledger.hpp"

#include <array>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <fmt/format.h>

#include "core/boot_id.hpp"
#include "core/error.hpp"
#include "plugins/script/process/frames.hpp"

namespace tutti::runner {
namespace {

enum class State : std::int64_t { free, running, finished };

/// A slot as it is on disk.
struct Record {
  State state = State::free;
  Group group;
  std::array<char, 2024> frame{};  ///< World, key, attempt and staging folder.
};
static_assert(sizeof(Record) == 2048, "a slot must not straddle pages, or it could be torn");

/// Process numbers mean nothing after a reboot, in another container, or in a copy of the folder.
std::string world_of(const FileDescriptor& ledger) {
  struct stat file {};
  struct stat numbering {};
  ::fstat(ledger.get(), &file);
  ::stat("/proc/self/ns/pid", &numbering);
  return fmt::format("{} {} {}", file.st_ino, numbering.st_ino, boot_id());
}

}  // namespace

std::optional<Ledger> Ledger::take(const Path& path) {
  FileDescriptor file{::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
  if (!file) throw system_failure("open the runner's ledger");
  if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) return Ledger{std::move(file)};
  if (errno == EWOULDBLOCK) return std::nullopt;
  throw system_failure("lock the runner's ledger");
}

Ledger::Ledger(FileDescriptor file) : file_{std::move(file)}, world_{world_of(file_)} {}

std::vector<Ledger::Entry> Ledger::recover() {
  std::vector<Entry> entries;
  for (Record record; ::read(file_.get(), &record, sizeof record) == sizeof record; ++slots_) {
    FrameReader reader;
    reader.add({record.frame.data(), record.frame.size()});
    const Frame frame = reader.next().value_or(Frame{});
    if (record.state == State::free || frame.size() < 4 || frame[0] != world_) {
      free_.push_back(slots_);
      continue;
    }
    entries.push_back({.slot = slots_,
                       .key = frame[1],
                       .attempt = static_cast<int>(number_at(frame, 2)),
                       .staging_folder = frame[3],
                       .group = record.group,
                       .finished = record.state == State::finished});
  }
  return entries;
}

void Ledger::add(Entry& entry) {
  Record record{.state = State::running};
  const std::string frame =
      encode({world_, entry.key, std::to_string(entry.attempt), entry.staging_folder});
  if (frame.size() > record.frame.size()) {
    throw invalid("the path of the temporary folder is too long: " + entry.staging_folder.string());
  }
  frame.copy(record.frame.data(), frame.size());

  if (free_.empty()) free_.push_back(slots_++);
  if (!write(free_.back(), 0, &record, sizeof record)) {
    throw system_failure("write the runner's ledger");
  }
  entry.slot = free_.back();
  free_.pop_back();
}

bool Ledger::sign(Slot slot, const Group& group) const noexcept {
  return write(slot, offsetof(Record, group), &group, sizeof group);
}

void Ledger::mark_finished(Slot slot) {
  const State state = State::finished;
  write(slot, offsetof(Record, state), &state, sizeof state);
}

void Ledger::remove(Slot slot) {
  const State state = State::free;
  write(slot, offsetof(Record, state), &state, sizeof state);
  free_.push_back(slot);
}

bool Ledger::write(Slot slot, std::size_t offset, const void* bytes,
                   std::size_t size) const noexcept {
  const auto position = static_cast<off_t>(slot * sizeof(Record) + offset);
  errno = ENOSPC;  // what a short write means
  return ::pwrite(file_.get(), bytes, size, position) == static_cast<ssize_t>(size);
}

}  // namespace tutti::runner
