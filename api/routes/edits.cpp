#include "api/routes/edits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

constexpr const char* illegal_action = "illegal_action_error";

/// A label that stays keeps who made it, and when.
void replace_labels(std::vector<Label>& labels, std::vector<Label> wanted) {
  for (Label& label : wanted) {
    const auto old = std::ranges::find_if(labels, [&](const Label& other) {
      return other.key == label.key && other.value == label.value;
    });
    if (old != labels.end()) label = *old;
  }
  labels = std::move(wanted);
}

}  // namespace

void widen_visibility(const http::Fields& body, const Caller& caller, Ownership& ownership) {
  const std::optional<std::string> asked = body.text("visibility");
  if (!asked || *asked == ownership.visibility) return;
  const std::string wanted = caller.ownership(*asked).visibility;
  const Strings narrowest_first{"private", "tenant", "global"};
  if (std::ranges::find(narrowest_first, wanted) <
      std::ranges::find(narrowest_first, ownership.visibility)) {
    throw invalid(
        fmt::format("'visibility' can only be widened, and it is '{}'", ownership.visibility),
        illegal_action);
  }
  ownership.visibility = wanted;
}

void apply_common_edits(const http::Fields& body, const std::string& own_field,
                        const Caller& caller, const Store& store, Ownership& ownership,
                        std::vector<Label>& labels) {
  const Strings editable{own_field, "labels", "visibility", "creator"};
  if (std::ranges::none_of(editable, [&](const std::string& name) { return body.has(name); })) {
    throw invalid("there is nothing to change: send one of " + join(editable, ", "),
                  illegal_action);
  }
  widen_visibility(body, caller, ownership);
  if (const auto creator = body.text("creator")) {
    if (caller.role < Role::manager) {
      throw Error{Error::Kind::forbidden, "only the tenant's managers may change 'creator'"};
    }
    if (!store.accounts.find_user(*creator)) throw not_found("user", *creator);
    ownership.created_by = *creator;
  }
  if (body.has("labels"))
    replace_labels(labels, read_labels(body.list("labels"), caller.ownership()));
}

}  // namespace tutti::api
