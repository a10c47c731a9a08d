#include "plugins/vcloud/director.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

constexpr std::size_t most_names_in_a_hint = 10;

Strings names_of(const References& choices) {
  Strings names;
  for (const Reference& choice : choices) names.push_back(choice.name);
  return names;
}

std::vector<Node> subjects(cloud::Attempt& attempt) {
  if (attempt.context.source() == nullptr) return {Node::self(attempt)};
  return {Node::source(attempt), Node::target(attempt)};
}

}  // namespace

Session& Director::session() {
  return session_ ? *session_ : session_.emplace(attempt);
}

Xml Director::get(const std::string& href) {
  return session().send({.href = href}).value();
}

std::vector<Xml> Director::records(const std::string& href) {
  std::vector<Xml> records;
  std::set<std::string> seen;
  for (std::string next = href; !next.empty() && seen.insert(next).second;) {
    const Xml page = get(next);
    for (const Xml& record : page.all("*")) {
      if (record.name() != "Link") records.push_back(record);
    }
    next = find_link(page, "nextPage");
  }
  return records;
}

Xml Director::org() {
  if (!org_) org_ = get(session().org_href());
  return org_;
}

References Director::children_of_org(std::string_view type, std::string_view query) {
  // From API 33.0 an organisation no longer links to each.
  if (session().api_version() < 3300) return references(org().all("Link"), type);
  return references(records(fmt::format("/api/query?type={}&format=records&pageSize=128", query)));
}

References Director::vdcs() {
  org_ = {};  // The operation may just have made or deleted one.
  return children_of_org("vdc", "orgVdc");
}

References Director::catalogs() {
  return children_of_org("catalog", "catalog");
}

std::string Director::vdc_name() {
  const std::vector<Node> nodes = subjects(attempt);
  for (const Node& node : nodes) {
    if (std::string name = node.stored_text("vcloud_vdc_name"); !name.empty()) return name;
  }
  if (session().config().has("vdc")) return session().config().text("vdc");
  for (const Node& node : nodes) {
    for (const Node& related : node.related()) {
      if (std::string name = related.stored_text("vdc_name"); !name.empty()) return name;
    }
  }
  return {};
}

const Reference& Director::vdc_reference() {
  if (vdc_.href.empty()) {
    const References choices = vdcs();
    const Fields& config = session().config();
    std::string name = vdc_name();
    if (name.empty()) {
      name = choices.size() == 1 ? choices.front().name : config.text("org");
      if (!contains(names_of(choices), name)) {
        config.refuse("vdc",
                      fmt::format("is required, as the organisation has {}{}{}",
                                  count_of(choices.size(), "VDC"), choices.empty() ? "" : ": ",
                                  join(names_of(choices), ", ")));
      }
    }
    vdc_ = named(choices, name, "VDC", "the organisation");
  }
  return vdc_;
}

// A step's note is its task's href while that runs, and afterwards whether anything was sent.
bool Director::change(const std::string& step, const Prepare& prepare) {
  if (attempt.note(step).is_null()) {
    if (const std::optional<Request> request = prepare()) {
      std::ignore = start(step, *request);
    } else {
      attempt.set_note(step, false);
    }
  }
  await(step);
  return attempt.note(step).truthy();
}

Xml Director::start(const std::string& step, const Request& request) {
  const Answer answer = session().send(request);
  if (!answer.ok()) fail(step, Fault{answer.document}, answer.description);
  const std::vector<Task> tasks = tasks_of(answer.document);
  attempt.set_note(step, tasks.empty() ? Value{true} : Value{tasks.front().href});
  return answer.document;
}

void Director::await(const std::string& step) {
  if (!attempt.note(step).is_string()) return;
  const Task task{get(attempt.note(step).as_string())};
  if (task.state == Task::State::running) attempt.wait_for("vCloud to " + step, task_pace);
  if (task.state == Task::State::succeeded) return attempt.set_note(step, true);
  attempt.set_note(step, nullptr);
  fail(step, task.fault,
       fmt::format("vCloud's task '{}' failed: {} (task {})", task.operation, task.fault.message,
                   id_of(task.href)));
}

void Director::fail(const std::string& step, const Fault& fault, const std::string& message) {
  if (fault.is_busy() || fault.code == "OPERATION_LIMITS_EXCEEDED") {
    attempt.wait_for("its turn to " + step, task_pace);
  }
  if (contains(fault.message, "in use")) throw unavailable(message);
  cloud::refuse(message);
}

void Director::await_idle(const Xml& entity) {
  if (is_busy(entity)) {
    attempt.wait_for(fmt::format("the tasks of '{}' to end", entity.attribute("name")), task_pace);
  }
}

std::string link(const Xml& entity, std::string_view rel, std::string_view type) {
  std::string href = find_link(entity, rel, type);
  if (!href.empty()) return href;
  cloud::refuse(fmt::format(
      "vCloud offers no '{}{}{}' on the {} '{}': its state or the user's rights forbid it", rel,
      type.empty() ? "" : " ", type, entity.name(), entity.attribute("name")));
}

Reference named(const References& choices, const std::string& name, std::string_view noun,
                std::string_view place) {
  const auto found = std::ranges::find(choices, name, &Reference::name);
  if (found != choices.end()) return *found;
  const Strings names = names_of(choices);
  std::string hint = did_you_mean(name, names);
  if (hint.empty() && !names.empty() && names.size() <= most_names_in_a_hint) {
    hint = "it has " + join(names, ", ");
  }
  cloud::refuse(
      fmt::format("{} has no {} '{}'{}{}", place, noun, name, hint.empty() ? "" : "; ", hint));
}

}  // namespace tutti::vcloud
