#pragma once

#include <unordered_map>

#include "plugins/script/ctx/session.hpp"
#include "plugins/script/ctx/words.hpp"

// The parts of `ctx`. Each takes the words that follow its own name, and throws Error.

namespace tutti::ctx {

/// What one attempt's calls share.
struct State {
  OperationContext& context;
  Runner runner;
  Path temporary_root;
  Path work_folder;
  bool read_only = false;

  bool has_concluded = false;  ///< By `returns`, `abort_operation` or `retry_operation`.
  std::optional<Outcome> verdict;
  Outcome success;

  std::size_t logged_lines = 0;
  std::size_t logged_size = 0;
  std::unordered_map<const InstanceContext*, std::vector<InstanceContext::Related>> relationships;
  std::shared_ptr<void> update_lock;

  CtxReply reply;  ///< To the call in hand.
};

/// A whole call.
[[nodiscard]] Value evaluate(State& state, Words& words);

[[nodiscard]] Value use_node(InstanceContext& instance, Words& words);
[[nodiscard]] Value use_instance(State& state, InstanceContext& instance, Words& words,
                                 bool writable);
/// `node ...` or `instance ...` of one end of a relationship.
[[nodiscard]] Value use_end(State& state, InstanceContext& instance, Words& words, bool writable);

void use_logger(State& state, Words& words);
void send_event(State& state, Words& words);

void set_result(State& state, Words& words);
void abort_operation(State& state, Words& words);
void retry_operation(State& state, Words& words);
/// `operation retry`, which holds only if the script then succeeds.
void retry_on_success(State& state, Words& words);
/// One of Cloudify's exceptions has ended a Python script.
void record_exception(State& state, Words& words);

// Each returns the path that is written.
[[nodiscard]] Value download_resource(State& state, Words& words);
[[nodiscard]] Value download_rendered(State& state, Words& words);
[[nodiscard]] Value download_directory(State& state, Words& words);

}  // namespace tutti::ctx
