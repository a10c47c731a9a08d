#pragma once

namespace tutti {

enum class LogFormat {
  text,     ///< The time, the level and the message.
  journal,  ///< A priority that journald reads, and the message.
  json,     ///< An object a line, with `time`, `level` and `message`.
};

/// `text` until set.
void set_log_format(LogFormat format);

}  // namespace tutti
