#pragma once

#include <string>
#include <string_view>

#include "core/error.hpp"
#include "plugins/ssh/target.hpp"

namespace tutti::ssh {

/// A shell on the host ended before it had done anything. Its message is what `ssh` or it wrote.
class SessionFailure : public Error {
 public:
  explicit SessionFailure(const std::string& errors) : Error{Kind::unavailable, errors} {}
};

struct Diagnosis {
  enum class Kind {
    not_up,  ///< What a host that is still booting does.
    recoverable,
    fatal,
  };

  Kind kind = Kind::recoverable;
  std::string message;
};

/// Makes sense of what `ssh` wrote when it could not reach `target`.
[[nodiscard]] Diagnosis diagnose(const Target& target, std::string_view errors);

/// The last few lines that say something, as one line.
[[nodiscard]] std::string last_words(std::string_view errors);

}  // namespace tutti::ssh
