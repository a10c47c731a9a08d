#include "api/memory_trimmer.hpp"

#include <utility>

#include <malloc.h>

#include "core/pause.hpp"

namespace tutti::api {

MemoryTrimmer::MemoryTrimmer(std::function<void()> drop_caches)
    : drop_caches_{std::move(drop_caches)}, thread_{[this](const std::stop_token& stop) {
        run(stop);
      }} {
  // malloc_trim does not reach the end of a thread's own heap. `free` does, past a threshold that
  // would otherwise grow to 64 MiB; and fixing that one fixes the other too.
  ::mallopt(M_TRIM_THRESHOLD, 256 << 10);
  ::mallopt(M_MMAP_THRESHOLD, 1 << 20);
}

void MemoryTrimmer::note_work() {
  if (!has_worked_.exchange(true)) has_worked_.notify_one();
}

void MemoryTrimmer::run(const std::stop_token& stop) {
  const std::stop_callback wake{stop, [this] { note_work(); }};
  while (!stop.stop_requested()) {
    has_worked_.wait(false);
    has_worked_ = false;
    if (!pause_unless_stopped(std::chrono::seconds{3}, stop)) return;
    if (!has_worked_) drop_caches_();
    ::malloc_trim(0);
  }
}

}  // namespace tutti::api
