#include "api/routes/transfers.hpp"

#include <fmt/format.h>

namespace tutti::api {

std::string_view sent_or_fetched(const BlueprintService& fetcher, std::string_view sent,
                                 const http::Fields& fields, std::string_view url_field,
                                 std::string& downloaded) {
  const std::string url = fields.text(url_field).value_or("");
  if (url.empty() == sent.empty()) {
    throw invalid(fmt::format("send either an archive or '{}'", url_field));
  }
  if (url.empty()) return sent;
  try {
    return downloaded = fetcher.download(url);
  } catch (const Error& error) {
    throw invalid(fmt::format("'{}': {}", url_field, error.what()));
  }
}

http::Response download_response(const std::string& name, std::string content) {
  return {200,
          {{"content-type", "application/octet-stream"},
           {"content-disposition", "attachment; filename=" + name}},
          std::move(content)};
}

}  // namespace tutti::api
