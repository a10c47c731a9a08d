#include "plugins/sdk/model.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {

ModelContext& model_of(OperationContext& context) {
  auto* source = dynamic_cast<ModelSource*>(&context);
  if (source == nullptr) throw invalid("this operation needs a TOSCA deployment");
  return source->model();
}

Outcome poll_again(const OperationContext& context, std::string waiting_for) {
  const auto setting = [&context](const char* name) {
    const Value& value = context.inputs().get(name);
    if (value.is_null()) return 10.0;
    if (value.is_number() && value.as_number() >= 0) return value.as_number();
    throw invalid(fmt::format("the input {} must be a number that is not negative", name));
  };
  const double interval = setting("task_retry_interval");
  // The first poll is the one that has just been made.
  return Outcome::pending(std::move(waiting_for), from_seconds(interval),
                          from_seconds(interval * (setting("task_retries") - 1)));
}

}  // namespace tutti
