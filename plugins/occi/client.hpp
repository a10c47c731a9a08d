#pragma once

#include <optional>
#include <string>

#include "plugins/common/cloud/logins.hpp"
#include "plugins/occi/config.hpp"
#include "plugins/occi/rendering.hpp"

namespace tutti::occi {

/// A request that was answered.
struct Exchange {
  int status = 0;
  Rendering rendering;
  std::string refusal;  ///< The request and the server's words; empty if it succeeded.
  std::string summary;  ///< The same without the request's id, so fit to name a wait.

  /// Throws Error if it was refused.
  [[nodiscard]] Rendering accepted() &&;
  [[nodiscard]] bool is_gone() const { return status == 404 || status == 410; }
};

/// Speaks to one OCCI server, and to no other host but the Keystone that it names.
class Client {
 public:
  explicit Client(cloud::Attempt& attempt);

  /// Where a reference in a reply leads. Servers behind a proxy misname themselves, so whatever
  /// host it names is taken to mean the endpoint.
  [[nodiscard]] std::string url_of(const std::string& reference) const;
  /// How a link names its ends.
  [[nodiscard]] std::string path_of(const std::string& url) const;

  [[nodiscard]] Rendering model();
  [[nodiscard]] Strings list(const std::string& collection);
  /// Nothing if it is gone. Throws Error unless `url` is one entity of this `kind`, which guards
  /// against acting on a collection, and so on all that the user owns.
  [[nodiscard]] std::optional<Rendering> find(const std::string& url, std::string_view kind);

  /// It is sent at most once.
  [[nodiscard]] Exchange create(const std::string& collection, const std::string& body);
  [[nodiscard]] Exchange act(const std::string& url, std::string_view kind,
                             const std::string& action);
  [[nodiscard]] Exchange remove(const std::string& url);

 private:
  Exchange exchange(const HttpCall& call, bool repeatable = true);
  HttpReply send(HttpCall call, const std::string& token, bool repeatable = true);
  cloud::Login log_in();

  cloud::Attempt& attempt_;
  Config config_;
  std::string origin_;
  cloud::SharedLogin login_;
};

}  // namespace tutti::occi
