#include "plugins/script/ctx/words.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/python_text.hpp"
#include "core/text.hpp"

namespace tutti::ctx {

std::string Words::take_name() {
  return names_.emplace_back(left() > 0 ? replace_all(python_str(take()), "-", "_") : "");
}

Error Words::unknown_name(const Strings& known) const {
  const std::string owner = join({names_.begin(), names_.end() - 1}, " ");
  const std::string& name = names_.back();
  if (name.empty()) return invalid(fmt::format("'{}' needs one of: {}", owner, join(known, ", ")));
  const std::string hint = did_you_mean(name, known);
  return invalid(fmt::format("'{}' has no '{}'; {}", owner, name,
                             hint.empty() ? "it has: " + join(known, ", ") : hint));
}

Map Words::take_arguments(const Strings& parameters, std::size_t required) {
  Map arguments;
  if (ends_with_keywords(parameters, required)) {
    arguments = std::move(words_.back().as_map());
    words_.pop_back();
  }
  if (left() > parameters.size()) {
    throw invalid(fmt::format("'{}' takes at most {}, not {}", subject(),
                              count_of(parameters.size(), "argument"), left()));
  }
  for (std::size_t index = 0; left() > 0; ++index) arguments.set(parameters[index], take());
  for (std::size_t index = 0; index < required; ++index) {
    if (!arguments.contains(parameters[index])) {
      throw invalid(fmt::format("'{}' needs the argument {}", subject(), parameters[index]));
    }
  }
  return arguments;
}

std::string Words::subject() const {
  return join(names_, " ");
}

bool Words::ends_with_keywords(const Strings& parameters, std::size_t required) const {
  if (left() == 0 || !words_.back().is_map()) return false;
  const Map& keywords = words_.back().as_map();
  std::size_t matched = 0;
  for (std::size_t index = left() - 1; index < parameters.size(); ++index) {
    if (keywords.contains(parameters[index])) {
      ++matched;
    } else if (index < required) {
      return false;
    }
  }
  return matched == keywords.size();
}

}  // namespace tutti::ctx
