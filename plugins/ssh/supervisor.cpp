#include "plugins/ssh/supervisor.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "embedded/remote_ctx.hpp"
#include "embedded/remote_supervisor.hpp"
#include "plugins/ssh/failure.hpp"
#include "plugins/ssh/shell_text.hpp"

namespace tutti::ssh {
namespace {

/// A shell reads slowly, so larger files get a session of their own.
constexpr std::size_t max_inline_size = 64UL * 1024;
/// Of `ctx` calls that have not yet arrived whole, as `od` writes them.
constexpr std::size_t max_unfinished_size = 64UL * 1024 * 1024;
/// For the host to confirm an end. It gives the script five seconds itself.
constexpr std::chrono::seconds farewell_timeout{15};

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

int read_number(std::string_view text) {
  int number = -1;
  if (std::from_chars(text.begin(), text.end(), number).ptr != text.end() || number < 0) {
    throw unavailable("the host sent a garbled message");
  }
  return number;
}

}  // namespace

Supervisor::Supervisor(OpenShell open_shell, SupervisorOptions options)
    : open_shell_{std::move(open_shell)},
      options_{std::move(options)},
      mark_{random_text(16)},
      shell_{open_shell_()} {
  if (contains(options_.base_folder, "\n")) throw invalid("a folder's name holds a line break");
  const std::string name = "tutti-" + sha256_hex(options_.key).substr(0, 20);
  shell_.send(start_shell(fmt::format("-s {} $$", name), options_.sudo));
  shell_.send(embedded::remote_supervisor());
  order(fmt::format("mark={}; prepare {}", mark_, shell_word(options_.base_folder)));

  const Clock::time_point deadline = Clock::now() + answer_timeout;
  while (folder_.empty()) {
    check_not_stopped(options_.stop);
    if (!is_open_) throw SessionFailure{errors_};
    if (Clock::now() > deadline) throw SessionFailure{errors_ + "\nthe session timed out"};
    attend(wait_slice);
  }
  order("set -e");  // A script must not run if its files are incomplete.
}

void Supervisor::stage(const std::vector<StagedFile>& files) {
  std::set<std::string> folders;
  Strings paths;
  for (const StagedFile& file : files) {
    paths.push_back(folder_ / file.name);
    folders.insert((folder_ / file.name).parent_path());
  }
  order("mkdir -p " + shell_words({folders.begin(), folders.end()}));
  for (const StagedFile& file : files) put(file.name, file.content);
  order("chmod 700 " + shell_words(paths));
}

std::string Supervisor::ctx_program() const {
  return fmt::format("#!/bin/sh\nfolder={}\nmark={}\n{}", shell_word(folder_.native()), mark_,
                     embedded::remote_ctx());
}

std::optional<ProcessExit> Supervisor::run(std::string_view launch, const Answer& answer,
                                           std::optional<Duration> timeout) {
  put("launch", launch);
  order(fmt::format("set +e; supervise {}", options_.lease.count()));

  const Clock::time_point start = Clock::now();
  while (status_.size() < 2) {
    if (options_.stop.stop_requested()) return end(ProcessExit::Cause::stopped);
    if (timeout && Clock::now() - start > *timeout) return end(ProcessExit::Cause::timed_out);
    if (!is_open_) return std::nullopt;
    attend(wait_slice);
    for (; !calls_.empty(); calls_.pop_front()) {
      reply(calls_.front().caller, answer(calls_.front().arguments));
    }
  }
  order("release");
  attend_until([&] { return is_released_; });
  return ProcessExit{ProcessExit::Cause::exited, status_.at(Stream::out)};
}

ProcessExit Supervisor::end(ProcessExit::Cause cause) {
  shell_.close_input();
  attend_until([] { return false; });  // The session ends when the group has been killed.
  return {cause};
}

void Supervisor::attend_until(const std::function<bool()>& done) {
  const Clock::time_point deadline = Clock::now() + farewell_timeout;
  while (is_open_ && !done() && Clock::now() < deadline) attend(wait_slice);
}

void Supervisor::attend(Duration patience) {
  if (!folder_.empty() && Clock::now() - last_renewal_ > Duration{options_.lease} / 10) {
    order("");
    last_renewal_ = Clock::now();
  }
  is_open_ = shell_.exchange(patience);
  receive(Stream::out, shell_.output);
  receive(Stream::err, shell_.errors);
}

void Supervisor::receive(Stream stream, std::string& received) {
  for (const FrameReader::Piece& piece : FrameReader{mark_}.take(received)) {
    if (piece.is_frame) {
      handle(stream, piece.text);
      continue;
    }
    if (stream == Stream::err) keep_tail(errors_ += piece.text);
    // What comes earlier is the login's, and what comes later is a service's.
    if (!folder_.empty() && !status_.contains(stream)) options_.on_output(stream, piece.text);
  }
}

void Supervisor::handle(Stream stream, std::string_view frame) {
  const std::string_view kind = take_word(frame);
  if (kind == "home") {
    home_ = frame;
  } else if (kind == "folder" && folder_.empty()) {
    folder_ = frame;
    errors_.clear();
  } else if (kind == "bytes") {
    const std::string caller = std::to_string(read_number(take_word(frame)));
    unfinished_calls_[caller] += frame;
    unfinished_size_ += frame.size();
    if (unfinished_size_ > max_unfinished_size) throw invalid("a ctx call is too large");
  } else if (kind == "call") {
    const std::string caller = std::to_string(read_number(frame));
    calls_.push_back({caller, decode_arguments(unfinished_calls_[caller])});
    unfinished_size_ -= unfinished_calls_.extract(caller).mapped().size();
  } else if (kind == "exit") {
    status_[stream] = read_number(frame);
  } else if (kind == "released") {
    is_released_ = true;
  }
}

void Supervisor::order(std::string_view line) {
  shell_.send(line);
  shell_.send("\n");
}

void Supervisor::put(const std::string& name, std::string_view content) {
  if (content.size() > max_inline_size) return upload(name, pieces_of(content));
  for (const std::string& format : printf_words(content)) {
    order(fmt::format("put {} {}", shell_word(name), format));
  }
}

void Supervisor::upload(const std::string& name, const NextPiece& next_piece) {
  upload_file(open_shell_(), options_.sudo, folder_ / name, next_piece, [&] {
    check_not_stopped(options_.stop);
    attend({});
  });
}

/// Gives shell text that leaves the download in the file `name`. A small one is part of that text,
/// so that a folder of many travels as one file.
std::string Supervisor::stage_download(const std::string& name, const Download& download) {
  const bool is_file = !download.source.empty();
  if ((is_file ? file_size(download.source) : download.content.size()) > max_inline_size) {
    upload(name, is_file ? pieces_of_file(download.source) : pieces_of(download.content));
    return {};
  }
  return fmt::format("{} >\"$folder/{}\" || exit 1\n",
                     printf_command(is_file ? read_file(download.source) : download.content), name);
}

/// A reply is shell text that host/ctx.sh runs, in the caller's folder and as the caller.
void Supervisor::reply(const std::string& caller, const CtxReply& reply) {
  const auto new_name = [&] { return fmt::format("calls/file-{}", ++reply_files_); };
  const auto finish = [](const CtxReply& result) {
    return fmt::format("{}\n{} >&2\nexit {}\n", printf_command(result.output),
                       printf_command(result.errors), result.status);
  };

  std::string text;
  try {
    for (const Download& download : reply.downloads) {
      const std::string target = shell_word(download.target);
      if (download.is_folder) {
        text += fmt::format("mkdir -p -m {:o} -- {} || exit 1\n", download.mode, target);
        continue;
      }
      const std::string name = new_name();
      text += stage_download(name, download);
      text += fmt::format("deliver {} {} {:o}\n", name, target, download.mode);
    }
    text += finish(reply);
  } catch (const Error& error) {
    text = finish({.status = 1, .errors = fmt::format("ctx: {}\n", error.what())});
  }
  const std::string name = new_name();
  put(name, text);
  order(fmt::format("answer {} {}", caller, name));
}

}  // namespace tutti::ssh
