#pragma once

namespace tutti::cli {

/// From now on these signals are counted, and do not end the program. The third of a kind still
/// does, for when nothing else helps.
void count_stop_signals();

/// SIGINT: Ctrl-C.
[[nodiscard]] int interrupts();

/// SIGTERM. A hang-up, however often it is signalled, counts once, and not at all under nohup.
[[nodiscard]] int terminations();

}  // namespace tutti::cli
