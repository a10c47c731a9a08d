#include "plugins/script/ctx/session.hpp"

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/python_text.hpp"
#include "plugins/script/ctx/command_line.hpp"
#include "plugins/script/ctx/state.hpp"

namespace tutti {
namespace {

/// Leaves room for the path that a value is written at, and for the record that holds it.
constexpr int max_value_depth = max_json_depth / 2;

List read_words(const ctx::CommandLine& line) {
  List words;
  for (const std::string& word : line.words) {
    if (line.json_prefix.empty() || !word.starts_with(line.json_prefix)) {
      words.emplace_back(word);
      continue;
    }
    try {
      words.push_back(parse_json(word.substr(line.json_prefix.size()), max_value_depth));
    } catch (const Error& error) {
      throw invalid(fmt::format("word {} begins with {}, but the rest is not JSON: {}",
                                words.size() + 1, line.json_prefix, error.what()));
    }
  }
  return words;
}

CtxReply answer_command(ctx::State& state, const ctx::CommandLine& line) {
  if (line.wants_help) return {.output = std::string{ctx::usage}};
  if (!line.error.empty()) {
    return {.status = 2, .errors = fmt::format("{}ctx: {}\n", ctx::usage, line.error)};
  }
  try {
    ctx::Words words{read_words(line)};
    const Value result = evaluate(state, words);
    if (line.json_output && state.reply.status == 0) {
      state.reply.output = to_json(result, JsonStyle::python);
    } else if (result.truthy()) {
      state.reply.output = python_str(result);
    }
    return std::move(state.reply);
  } catch (const std::exception& error) {
    return {.status = 1, .errors = fmt::format("ctx: {}\n", error.what())};
  }
}

std::string_view kind_of(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  if (error == nullptr || error->kind() == Error::Kind::unavailable) return "unavailable";
  return error->kind() == Error::Kind::not_found ? "not_found" : "invalid";
}

CtxReply answer_python(ctx::State& state, const std::string& request) {
  try {
    ctx::Words words{std::move(parse_json(request, max_value_depth).as_list())};
    Value result = evaluate(state, words);
    return {.output = to_json(Map{{"result", std::move(result)}}),
            .downloads = std::move(state.reply.downloads)};
  } catch (const std::exception& error) {
    return {.output = to_json(Map{{"error", error.what()}, {"kind", kind_of(error)}})};
  }
}

}  // namespace

CtxSession::CtxSession(OperationContext& context, const Runner& runner, const Path& temporary_root,
                       const Path& work_folder)
    : state_{std::make_unique<ctx::State>(ctx::State{.context = context,
                                                     .runner = runner,
                                                     .temporary_root = temporary_root,
                                                     .work_folder = work_folder})} {}

CtxSession::~CtxSession() = default;

void CtxSession::make_read_only() {
  state_->read_only = true;
}

CtxReply CtxSession::answer(const Strings& arguments) {
  state_->reply = {};
  if (arguments.size() == 2 && arguments[0] == ctx::call_option) {
    return answer_python(*state_, arguments[1]);
  }
  return answer_command(*state_, ctx::read_command_line(arguments));
}

std::optional<Outcome> CtxSession::verdict() const {
  return state_->verdict;
}

Outcome CtxSession::outcome_of_success() const {
  return state_->success;
}

}  // namespace tutti
