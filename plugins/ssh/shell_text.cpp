#include "plugins/ssh/shell_text.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::ssh {
namespace {

std::string printf_word(std::string_view bytes) {
  constexpr std::string_view special = R"('\%-)";  // A leading dash would be an option.
  std::string word = "'";
  for (const char byte : bytes) {
    if (byte >= ' ' && byte <= '~' && special.find(byte) == std::string_view::npos) {
      word += byte;
    } else {
      const auto code = static_cast<unsigned char>(byte);
      word += '\\';
      for (const int shift : {6, 3, 0}) word += static_cast<char>('0' + (code >> shift & 7));
    }
  }
  return word + "'";
}

}  // namespace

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

Strings printf_words(std::string_view bytes) {
  constexpr std::size_t piece_size = 16UL * 1024;
  Strings words;
  do {
    words.push_back(printf_word(bytes.substr(0, piece_size)));
    bytes.remove_prefix(std::min(piece_size, bytes.size()));
  } while (!bytes.empty());
  return words;
}

std::string printf_command(std::string_view bytes) {
  return "{ printf " + join(printf_words(bytes), " && printf ") + "; }";
}

bool is_shell_name(std::string_view name) {
  const auto allowed = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         std::all_of(name.begin(), name.end(), allowed);
}

}  // namespace tutti::ssh
