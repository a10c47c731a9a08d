#include "plugins/ssh/shell_text.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::ssh {

std::string shell_word(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    throw invalid("a path, an argument or a variable holds a NUL character");
  }
  return "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::string shell_words(const Strings& words) {
  Strings quoted;
  for (const std::string& word : words) quoted.push_back(shell_word(word));
  return join(quoted, " ");
}

std::string printf_word(std::string_view bytes) {
  constexpr std::string_view special = R"('\%-)";  // A leading dash would be an option.
  std::string word = "'";
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && special.find(byte) == std::string_view::npos) {
      word += byte;
    } else {
      fmt::format_to(std::back_inserter(word), "\\{:03o}", static_cast<unsigned char>(byte));
    }
  }
  return word + "'";
}

bool is_shell_name(std::string_view name) {
  const auto allowed = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         std::all_of(name.begin(), name.end(), allowed);
}

}  // namespace tutti::ssh
