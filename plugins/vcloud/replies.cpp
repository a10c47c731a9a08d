#include "plugins/vcloud/replies.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/vcloud/addresses.hpp"

namespace tutti::vcloud {
namespace {

bool has_type(const Xml& element, std::string_view type) {
  return type.empty() || element.attribute("type") == media_type(type);
}

Task::State state_of(const std::string& status) {
  if (status == "success") return Task::State::succeeded;
  const bool failed = status == "error" || status == "canceled" || status == "aborted";
  return failed ? Task::State::failed : Task::State::running;
}

}  // namespace

std::string media_type(std::string_view name) {
  return fmt::format("application/vnd.vmware.vcloud.{}+xml", name);
}

References references(const std::vector<Xml>& elements, std::string_view type) {
  References found;
  for (const Xml& element : elements) {
    if (has_type(element, type)) {
      found.push_back({element.attribute("name"), element.attribute("href")});
    }
  }
  return found;
}

std::string id_of(const std::string& href) {
  return href.substr(href.rfind('/') + 1);
}

std::string find_link(const Xml& entity, std::string_view rel, std::string_view type) {
  for (const Xml& link : entity.all("Link")) {
    if (link.attribute("rel") == rel && has_type(link, type)) return link.attribute("href");
  }
  return {};
}

Fault::Fault(const Xml& error)
    : code{error.attribute("minorErrorCode")}, message{error.attribute("message")} {}

bool Fault::is_busy() const {
  return code == "BUSY_ENTITY" || contains(message, "is busy completing an operation");
}

Task::Task(const Xml& task)
    : href{task.attribute("href")},
      operation{task.attribute("operation")},
      state{state_of(task.attribute("status"))},
      fault{task["Error"]} {
  if (operation.empty()) operation = task.attribute("operationName");
  if (state == State::failed && fault.message.empty()) {
    fault.message = fmt::format("its status is '{}'", task.attribute("status"));
  }
}

std::vector<Task> tasks_of(const Xml& document) {
  if (document.name() == "Task") return {Task{document}};
  std::vector<Task> tasks;
  for (const char* path : {"Tasks/Task", "Children/Vm/Tasks/Task"}) {
    for (const Xml& task : document.all(path)) tasks.emplace_back(task);
  }
  return tasks;
}

bool is_busy(const Xml& entity) {
  return std::ranges::any_of(tasks_of(entity),
                             [](const Task& task) { return task.state == Task::State::running; });
}

std::optional<unsigned> version_number(std::string_view text) {
  const std::size_t dot = text.find('.');
  const auto major = parse_number(text.substr(0, dot));
  const auto minor = parse_number(dot == std::string_view::npos ? "0" : text.substr(dot + 1));
  if (!major || !minor) return std::nullopt;
  return *major * 100 + *minor;
}

std::optional<ApiVersion> nearest_version(const Xml& supported, unsigned wanted) {
  const auto distance = [wanted](unsigned to) {
    return std::max(to, wanted) - std::min(to, wanted);
  };
  std::optional<ApiVersion> nearest;
  for (const Xml& entry : supported.all("VersionInfo")) {
    const std::string text = entry["Version"].text();
    const std::optional<unsigned> number = version_number(text);
    if (number && (!nearest || distance(*number) < distance(nearest->number))) {
      nearest = {text, *number, entry["LoginUrl"].text()};
    }
  }
  return nearest;
}

std::vector<Nic> nics_of(const Xml& connection_section) {
  const std::string primary = connection_section["PrimaryNetworkConnectionIndex"].text();
  std::vector<Nic> nics;
  for (const Xml& nic : connection_section.all("NetworkConnection")) {
    nics.push_back({.network = nic.attribute("network"),
                    .mode = nic["IpAddressAllocationMode"].text(),
                    .address = nic["IpAddress"].text(),
                    .mac_address = nic["MACAddress"].text(),
                    .connected = nic["IsConnected"].text() == "true",
                    .primary = nic["NetworkConnectionIndex"].text() == primary});
  }
  return nics;
}

}  // namespace tutti::vcloud
