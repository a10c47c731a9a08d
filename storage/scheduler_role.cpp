#include "storage/scheduler_role.hpp"

#include <array>
#include <cerrno>
#include <tuple>

#include <fcntl.h>
#include <sys/stat.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/data_folder.hpp"

namespace tutti {
namespace {

constexpr std::string_view lock_name = "scheduler.lock";

FileDescriptor open_lock(const Path& folder) {
  const Path file = folder / lock_name;
  FileDescriptor lock{::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
  if (!lock) throw system_failure("open " + file.string());
  return lock;
}

struct flock whole_file() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

}  // namespace

SchedulerRole::SchedulerRole(const Path& folder, const std::string& holder)
    : lock_{open_lock(folder)} {
  struct flock lock = whole_file();
  if (::fcntl(lock_.get(), F_OFD_SETLK, &lock) != 0) {
    if (errno != EAGAIN && errno != EACCES) throw system_failure("lock " + folder.string());
    const std::string other{trim(read_file(folder / lock_name))};
    throw conflict(
        fmt::format("the data folder {} is held by {}; wait for it, or use --url if it is a daemon",
                    folder.string(), other.empty() ? "another process" : other));
  }
  // Only a courtesy, which a full disk must not turn into a refusal.
  const std::string note = fmt::format("{} (process {})\n", holder, ::getpid());
  if (::ftruncate(lock_.get(), 0) == 0)
    std::ignore = ::write(lock_.get(), note.data(), note.size());

  const Path bell = bell_in(folder);
  if (::mkfifo(bell.c_str(), 0600) != 0 && errno != EEXIST) {
    throw system_failure("create " + bell.string());
  }
  bell_ = FileDescriptor{::open(bell.c_str(), O_RDWR | O_CLOEXEC)};
  if (!bell_) throw system_failure("open " + bell.string());
}

void SchedulerRole::wait_for_ring() const {
  std::array<char, 256> rings{};
  while (::read(bell_.get(), rings.data(), rings.size()) < 0 && errno == EINTR) {
  }
}

void SchedulerRole::ring_own() const {
  std::ignore = ::write(bell_.get(), "!", 1);
}

bool SchedulerRole::ring(const Path& folder) {
  // Open for reading too, so that a holder that dies just now cannot cause a SIGPIPE.
  const Path path = bell_in(folder);
  const FileDescriptor bell{::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)};
  if (!bell) return false;
  std::ignore = ::write(bell.get(), "!", 1);
  struct flock lock = whole_file();
  return ::fcntl(open_lock(folder).get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace tutti
