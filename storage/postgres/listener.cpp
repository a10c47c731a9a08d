#include "storage/postgres/listener.hpp"

#include "core/pause.hpp"

namespace tutti::postgres {

std::jthread listen(Address address, std::string channel, std::function<void()> heard) {
  return std::jthread{[address = std::move(address), channel = std::move(channel),
                       heard = std::move(heard)](const std::stop_token& stop) {
    do {
      try {
        Connection connection{address};
        connection.run_script("LISTEN " + channel);
        do {
          heard();
        } while (!connection.notifications(stop).empty());
      } catch (const std::exception&) {
        // Whoever reads or writes reports that the database is away.
      }
    } while (pause_unless_stopped(std::chrono::milliseconds{250}, stop));
  }};
}

}  // namespace tutti::postgres
