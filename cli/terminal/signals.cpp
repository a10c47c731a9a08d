#include "cli/terminal/signals.hpp"

#include <atomic>
#include <csignal>

namespace tutti::cli {
namespace {

std::atomic<int> interrupt_count;
std::atomic<int> termination_count;

void count(int number) {
  if (++(number == SIGINT ? interrupt_count : termination_count) < 3) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void count_stop_signals() {
  std::signal(SIGINT, count);
  std::signal(SIGTERM, count);
  if (std::signal(SIGHUP, count) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // nohup
}

int interrupts() {
  return interrupt_count;
}

int terminations() {
  return termination_count;
}

}  // namespace tutti::cli
