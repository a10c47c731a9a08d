#include "core/some_of.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace tutti {

std::string some_of(const Strings& names, std::size_t most, std::string_view quote) {
  std::string text;
  for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
    text += fmt::format("{0}{1}{2}{1}", index == 0 ? "" : ", ", quote, names[index]);
  }
  if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
  return text;
}

}  // namespace tutti
