#include "api/http/limits.hpp"

#include <algorithm>

#include <sys/resource.h>

namespace tutti::http {

std::size_t affordable_connections() {
  rlimit open_files{.rlim_cur = 1024};
  ::getrlimit(RLIMIT_NOFILE, &open_files);
  return std::min<std::size_t>(2048, open_files.rlim_cur / 2);
}

}  // namespace tutti::http
