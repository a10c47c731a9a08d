#include "plugins/script/resource.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/common/fetch.hpp"
#include "plugins/common/http_client.hpp"

namespace tutti {
namespace {

constexpr std::size_t max_script_size = std::size_t{256} << 20;
constexpr std::string_view file_scheme = "file://";

std::string file_name_in(const std::string& location) {
  std::string name = Path{location}.filename();
  return name.empty() || name == "." || name == ".." ? "script" : name;
}

ScriptFile read_local_file(const std::string& url, bool allowed) {
  if (!allowed) {
    throw invalid(fmt::format(
        "the script {} is outside the blueprint, and the daemon reads no such file", url));
  }
  const Path path = url.substr(file_scheme.size());
  if (!std::filesystem::is_regular_file(path)) throw not_found("the script", url);
  return {url, file_name_in(url), read_file(path, max_script_size)};
}

ScriptFile fetch_script(OperationContext& context, const std::string& url,
                        const std::optional<AddressPolicy>& policy) {
  FetchOptions options{.max_size = max_script_size, .policy = policy, .stop = context.stop_token()};
  const Value& certificates = context.inputs().get("ssl_cert_content");
  if (certificates.is_string()) options.ca_certificates = certificates.as_string();
  const std::string title = printable_url(url);
  return {title, file_name_in(title), fetch_url(url, options)};
}

}  // namespace

Path resource_file(OperationContext& context, const std::string& path) {
  Path file = context.resource(path);
  if (!std::filesystem::is_regular_file(file)) throw not_found("the blueprint's file", path);
  return file;
}

ScriptFile read_script_file(OperationContext& context, const std::string& location,
                            const std::optional<AddressPolicy>& policy) {
  if (location.starts_with(file_scheme)) return read_local_file(location, !policy);
  if (contains(location, "://")) return fetch_script(context, location, policy);
  return {location, file_name_in(location),
          read_file(resource_file(context, location), max_script_size)};
}

}  // namespace tutti
