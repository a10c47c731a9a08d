#include "api/routes/edits.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

constexpr const char* illegal_action = "illegal_action_error";

}  // namespace

http::Router::Action at_once(Store& store, http::Router::Action action) {
  return [&store, action = std::move(action)](const http::Call& call) {
    http::Response response;
    store.at_once([&] { response = action(call); });
    return response;
  };
}

Ownership new_ownership(const http::Fields& body, const Caller& caller) {
  return caller.ownership(body.text("visibility").value_or(""));
}

void require_a_change(const http::Fields& body, const Strings& editable) {
  if (std::ranges::none_of(editable, [&](const std::string& name) { return body.has(name); })) {
    throw invalid("there is nothing to change: send one of " + join(editable, ", "),
                  illegal_action);
  }
}

void replace_labels(const http::Fields& body, const Caller& caller, std::vector<Label>& labels) {
  if (!body.has("labels")) return;
  std::vector<Label> wanted = read_labels(body.list("labels"), caller.ownership());
  for (Label& label : wanted) {
    const auto old = std::ranges::find_if(labels, [&](const Label& other) {
      return other.key == label.key && other.value == label.value;
    });
    if (old != labels.end()) label = *old;
  }
  labels = std::move(wanted);
}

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

void change_ownership(const http::Fields& body, const Caller& caller, const Store& store,
                      Ownership& ownership) {
  widen_visibility(body, caller, ownership);
  if (const auto creator = body.text("creator")) {
    if (caller.role < Role::manager) {
      throw Error{Error::Kind::forbidden, "only the tenant's managers may change 'creator'"};
    }
    if (!store.accounts.find_user(*creator)) throw not_found("user", *creator);
    ownership.created_by = *creator;
  }
}

}  // namespace tutti::api
