#include "plugins/openstack/client/reply.hpp"

#include <cctype>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "plugins/openstack/client/fields.hpp"

namespace tutti::openstack {
namespace {

/// Short enough for the request id to survive the cut that `cloud::describe` makes.
constexpr std::size_t longest_message = 900;

Value json_or_null(const std::string& body) {
  try {
    return body.empty() ? Value{} : parse_json(body);
  } catch (const Error&) {
    return {};
  }
}

/// Glance and the proxies in front of a cloud answer in HTML.
std::string plain_line(std::string_view page) {
  std::string line;
  for (std::size_t at = 0; at < page.size() && line.size() < longest_message; ++at) {
    const std::size_t tag_end = page[at] == '<' ? page.find('>', at) : std::string_view::npos;
    const bool is_tag = tag_end != std::string_view::npos;
    if (is_tag) at = tag_end;
    if (!is_tag && std::isspace(static_cast<unsigned char>(page[at])) == 0) {
      line += page[at];
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return std::string{trim(line)};
}

/// Nova and Cinder wrap it in the error's name, Neutron in "NeutronError", Keystone in "error".
std::string message_in(const std::string& content) {
  const Value body = json_or_null(content);
  if (body["faultstring"].truthy()) return text(body["faultstring"]);
  if (body["message"].truthy()) return plain_line(text(body["message"]));
  if (body.is_map()) {
    for (const auto& entry : body.as_map()) {
      if (entry.second["message"].truthy()) return text(entry.second["message"]);
    }
  }
  return plain_line(content);
}

std::string explain(const HttpReply& reply) {
  std::string message = message_in(reply.body).substr(0, longest_message);
  for (const char* header : {"x-openstack-request-id", "x-compute-request-id"}) {
    if (const std::string* id = reply.headers.find(header)) {
      return fmt::format("{} (request {})", message, *id);
    }
  }
  return message;
}

}  // namespace

Reply::Reply(const HttpCall& call, const HttpReply& reply)
    : status{reply.status},
      body{json_or_null(reply.body)},
      complaint{ok() ? "" : cloud::describe(openstack_dialect(), call, reply)} {}

std::string Reply::error_type() const {
  return text(body["NeutronError"]["type"]);
}

void Reply::require(int tolerated) const {
  if (!ok() && status != tolerated) cloud::refuse(complaint);
}

cloud::Dialect openstack_dialect(HttpClientOptions tls) {
  return {.tls = std::move(tls), .explain = explain};
}

}  // namespace tutti::openstack
