#include "plugins/vcloud/rule_owner.hpp"

#include <fmt/format.h>

#include "core/digest.hpp"
#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

std::string short_digest(const std::string& text) {
  return sha256_hex(text).substr(0, 8);
}

}  // namespace

RuleOwner::RuleOwner(Director& director, std::string_view kind)
    : director_{director}, source_{Node::source(director.attempt)} {
  OperationContext& context = director.attempt.context;
  const ExecutionInfo& execution = context.execution();
  deployment_mark_ = "tutti:" + short_digest(execution.tenant + "/" + execution.deployment_id);
  target_mark_ = deployment_mark_ + ":" + short_digest(context.target()->id());
  mark_ = target_mark_ + ":" + short_digest(fmt::format("{} {}", kind, context.source()->id()));
}

bool RuleOwner::owns(std::string_view description) const {
  return contains(description, mark_);
}

bool RuleOwner::shares_target(std::string_view description) const {
  return contains(description, target_mark_);
}

bool RuleOwner::shares_deployment(std::string_view description) const {
  return contains(description, deployment_mark_);
}

void RuleOwner::note_gateway(const std::string& name) {
  source_.store("_" + mark_, name);
  director_.attempt.context.checkpoint();
}

void RuleOwner::remove(const std::function<bool(const Gateway&)>& edit) {
  const std::string gateway = source_.stored_text("_" + mark_);
  if (gateway.empty()) return;
  edit_gateway(director_, gateway, "remove rules", edit);
  source_.store("_" + mark_, nullptr);
}

}  // namespace tutti::vcloud
