#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

/// A workflow's parameters, read by type. One that is absent or null has its default, because older
/// type libraries declare fewer. Each throws Error, naming the parameter, for a wrong value.
class Arguments {
 public:
  explicit Arguments(const Map& values) : values_{values} {}

  [[nodiscard]] bool flag(std::string_view name, bool otherwise = false) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t otherwise) const;
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] Strings names(std::string_view name) const;  ///< A list, or one name alone.
  [[nodiscard]] Map map(std::string_view name) const;

 private:
  const Map& values_;
};

/// "parameter 'node_ids': there is no node 'wbe'; did you mean 'web'?"
[[nodiscard]] std::string no_such(std::string_view parameter, std::string_view what,
                                  std::string_view name, const Strings& candidates);

}  // namespace tutti
