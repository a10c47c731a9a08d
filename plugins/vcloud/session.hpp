#pragma once

#include <string>

#include "plugins/common/cloud/logins.hpp"
#include "plugins/common/cloud/requests.hpp"
#include "plugins/vcloud/node.hpp"
#include "plugins/vcloud/xml.hpp"

namespace tutti::vcloud {

struct Request {
  std::string method = "GET";
  std::string href;
  std::string content_type;
  Xml body;
};

/// A reply, whatever its status.
struct Answer {
  int status = 0;
  std::string body;
  Xml document;
  std::string description;  ///< "GET https://... answered 403: ", and the server's words.

  [[nodiscard]] bool ok() const { return status / 100 == 2; }
  /// The document; throws Error if the request failed, or there is none.
  [[nodiscard]] Xml value() const;
};

/// A login to the server that an operation's `vcloud_config` names.
class Session {
 public:
  explicit Session(cloud::Attempt& attempt);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// The configuration file, under the node's `vcloud_config`.
  [[nodiscard]] const Fields& config() const { return config_; }
  [[nodiscard]] std::string org_href();
  [[nodiscard]] unsigned api_version();

  /// Only the path of the href counts, so that no reply can lead the token to another server.
  [[nodiscard]] Answer send(const Request& request);

 private:
  [[nodiscard]] cloud::Login try_to_log_in();
  [[nodiscard]] cloud::Login log_in();
  void present_password(cloud::Login& login, const std::string& login_url);
  void present_api_token(cloud::Login& login);
  [[nodiscard]] std::string find_org(const cloud::Login& login);
  [[nodiscard]] HttpCall call(const std::string& method, const std::string& href,
                              const cloud::Login* login = nullptr) const;
  [[nodiscard]] Answer answer(const HttpCall& call, HttpReply reply) const;
  [[nodiscard]] HttpReply ask_for_login(const HttpCall& call, const std::string& credential);

  cloud::Attempt& attempt_;
  Fields config_;
  std::string origin_;
  cloud::Dialect dialect_;
  cloud::SharedLogin login_;
};

}  // namespace tutti::vcloud
