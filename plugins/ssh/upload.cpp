#include "plugins/ssh/upload.hpp"

#include <memory>

#include <fcntl.h>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/ssh/failure.hpp"
#include "plugins/ssh/shell_text.hpp"

namespace tutti::ssh {
namespace {

constexpr std::size_t piece_size = 256UL * 1024;
constexpr std::string_view receipt = "tutti-has-written";

}  // namespace

NextPiece pieces_of(std::string_view content) {
  return [content]() mutable {
    std::string piece{content.substr(0, piece_size)};
    content.remove_prefix(piece.size());
    return piece;
  };
}

NextPiece pieces_of_file(const Path& file) {
  const auto source = std::make_shared<FileDescriptor>(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!*source) throw system_failure("open " + file.string());
  return [source, file] {
    std::string piece(piece_size, '\0');
    const ssize_t size = ::read(source->get(), piece.data(), piece.size());
    if (size < 0) throw system_failure("read " + file.string());
    piece.resize(static_cast<std::size_t>(size));
    return piece;
  };
}

void upload_file(Subprocess shell, const std::optional<Sudo>& sudo, const Path& target,
                 const NextPiece& next_piece, const std::function<void()>& meanwhile) {
  const std::string program = fmt::format(
      R"(IFS= read -r file && umask 77 && mkdir -p "${{file%/*}}" && cat >"$file" && echo {})",
      receipt);
  shell.send(start_shell("-c " + shell_word(program), sudo));
  shell.send(target.string() + '\n');

  bool has_more = true;
  do {
    meanwhile();
    keep_tail(shell.output);
    keep_tail(shell.errors);
    if (has_more && shell.unsent() == 0) {
      const std::string piece = next_piece();
      shell.send(piece);
      has_more = !piece.empty();
      if (!has_more) shell.close_input();
    }
  } while (shell.exchange(wait_slice));

  if (has_more || !contains(shell.output, receipt)) {
    throw unavailable("cannot copy a file to the host: " + last_words(shell.errors));
  }
}

}  // namespace tutti::ssh
