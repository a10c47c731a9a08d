#include "api/http/spool.hpp"

#include <cerrno>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>

#include "core/error.hpp"

namespace tutti::http {

void Spool::append(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() > memory_limit_) flush();
}

Body Spool::finish() {
  if (!file_) return pending_.empty() ? Body{} : Body{std::move(pending_)};
  flush();
  void* const start = ::mmap(nullptr, file_size_, PROT_READ, MAP_PRIVATE, file_.get(), 0);
  if (start == MAP_FAILED) throw system_failure("map the request's body");
  const std::shared_ptr<void> mapping{start, [size = file_size_](void* at) { ::munmap(at, size); }};
  return {{static_cast<const char*>(start), file_size_}, mapping};
}

void Spool::flush() {
  const auto failure = [&] {
    return system_failure("keep the request's body in " + folder_.string());
  };
  if (!file_) {
    std::string name = folder_ / "upload-XXXXXX";
    file_ = FileDescriptor{::mkostemp(name.data(), O_CLOEXEC)};
    if (!file_ || ::unlink(name.c_str()) != 0) throw failure();
  }
  for (std::string_view rest = pending_; !rest.empty();) {
    const ssize_t written = ::write(file_.get(), rest.data(), rest.size());
    if (written < 0 && errno != EINTR) throw failure();
    if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
  }
  file_size_ += pending_.size();
  pending_.clear();
}

}  // namespace tutti::http
