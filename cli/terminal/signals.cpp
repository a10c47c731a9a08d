#include "cli/terminal/signals.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace tutti::cli {
namespace {

struct Tally {
  std::atomic<int> count;
  std::atomic<long long> last_at;  ///< In milliseconds.
};

Tally interrupt_tally;
Tally termination_tally;
std::atomic<bool> hung_up;

void count(int number) {
  using namespace std::chrono;
  // `timeout` signals its child and then its own process group: that is one request, not two.
  constexpr long long echo = 20;
  const long long now = duration_cast<milliseconds>(steady_clock::now().time_since_epoch()).count();
  Tally& tally = number == SIGINT ? interrupt_tally : termination_tally;
  if (now - tally.last_at.exchange(now) < echo || ++tally.count < 3) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void count_stop_signals() {
  std::signal(SIGINT, count);
  std::signal(SIGTERM, count);
  const auto before = std::signal(SIGHUP, [](int) { hung_up = true; });
  if (before == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // nohup
}

int interrupts() {
  return interrupt_tally.count;
}

int terminations() {
  return termination_tally.count + (hung_up ? 1 : 0);
}

}  // namespace tutti::cli
