#include "storage/data_folder.hpp"

namespace tutti {

Path database_in(const Path& folder) {
  return folder / "tutti.db";
}

Path bell_in(const Path& folder) {
  return folder / "scheduler.bell";
}

bool is_data_folder(const Path& folder) {
  std::error_code unreadable;
  return std::filesystem::exists(database_in(folder), unreadable) ||
         std::filesystem::is_fifo(bell_in(folder), unreadable);
}

}  // namespace tutti
