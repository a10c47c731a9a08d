#include "core/unicode.hpp"

#include <clocale>
#include <cwctype>

#include "core/utf8.hpp"

namespace tutti {
namespace {

std::string change_case(std::string_view text, std::wint_t (*convert)(std::wint_t, locale_t)) {
  static auto* const unicode = [] {
    auto* found = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return found != nullptr ? found : ::newlocale(LC_CTYPE_MASK, "C", nullptr);
  }();
  std::string changed;
  while (!text.empty()) append_utf8(changed, convert(take_code_point(text), unicode));
  return changed;
}

}  // namespace

std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take_code_point(text);
  return count;
}

std::string to_lower(std::string_view text) {
  return change_case(text, ::towlower_l);
}

std::string to_upper(std::string_view text) {
  return change_case(text, ::towupper_l);
}

}  // namespace tutti
