#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace tutti {

/// A foreseeable failure, with a message fit to show a user. The edges turn it into an HTTP status
/// or an exit code.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    invalid,       ///< The request or the data is wrong.
    unauthorized,  ///< Nobody is logged in.
    forbidden,
    not_found,
    conflict,     ///< The name is taken, or someone else got there first.
    unavailable,  ///< Our side is failing; the same request may work later.
  };

  /// `code` is the stable name that REST clients switch on; empty means the kind's usual one.
  Error(Kind kind, const std::string& message, std::string code = {});

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  Kind kind_;
  std::string code_;
};

[[nodiscard]] Error invalid(const std::string& message, std::string code = {});
[[nodiscard]] Error conflict(const std::string& message);
[[nodiscard]] Error unavailable(const std::string& message);

/// "deployment 'shop' was not found". Cloudify's client looks for the last two words.
[[nodiscard]] Error not_found(std::string_view what, std::string_view id);

/// "cannot open /x: Permission denied", from `errno`.
[[nodiscard]] Error system_failure(std::string_view action);

/// Whether the same call may well work later.
[[nodiscard]] bool is_unavailable(const std::exception& error);

}  // namespace tutti
