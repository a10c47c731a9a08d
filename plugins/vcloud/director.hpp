#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/vcloud/replies.hpp"
#include "plugins/vcloud/session.hpp"

namespace tutti::vcloud {

inline constexpr cloud::Pace task_pace{std::chrono::seconds{5}, std::chrono::minutes{30}};

/// Cloud Director as one attempt sees it. It reads no settings until it has a request to make, so
/// what was never created can be uninstalled whatever they are.
class Director {
 public:
  explicit Director(cloud::Attempt& operation_attempt) : attempt{operation_attempt} {}

  cloud::Attempt& attempt;

  [[nodiscard]] Session& session();
  [[nodiscard]] Xml get(const std::string& href);
  /// From every page of a query.
  [[nodiscard]] std::vector<Xml> records(const std::string& href);

  [[nodiscard]] Xml org();
  [[nodiscard]] References vdcs();
  [[nodiscard]] References catalogs();
  /// The operation's VDC: where its entity was made, else the configured one, a related one, the
  /// only one, or the one named after the organisation.
  [[nodiscard]] const Reference& vdc_reference();
  [[nodiscard]] Xml vdc() { return get(vdc_reference().href); }

  /// Says what to send, after a look at how things stand; nothing if all is as it should be.
  using Prepare = std::function<std::optional<Request>()>;

  /// Makes one change, and returns in the attempt that sees its task succeed, and in all later
  /// ones. `prepare` is asked again if the entity was busy or a reply was lost. Gives whether
  /// anything was sent.
  bool change(const std::string& step, const Prepare& prepare);

  // The two halves of `change`.
  [[nodiscard]] Xml start(const std::string& step, const Request& request);
  void await(const std::string& step);

  /// Waits while a task works on `entity`.
  void await_idle(const Xml& entity);

 private:
  [[nodiscard]] References children_of_org(std::string_view type, std::string_view query);
  [[nodiscard]] std::string vdc_name();
  [[noreturn]] void fail(const std::string& step, const Fault& fault, const std::string& message);

  std::optional<Session> session_;
  Xml org_;
  Reference vdc_;
};

/// The href of a link that must be there.
[[nodiscard]] std::string link(const Xml& entity, std::string_view rel, std::string_view type = {});

/// The one called `name`; throws Error, with those that there are, if none is.
[[nodiscard]] Reference named(const References& choices, const std::string& name,
                              std::string_view noun, std::string_view place);

}  // namespace tutti::vcloud
