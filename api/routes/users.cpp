#include <fmt/format.h>

#include "api/http/listing.hpp"
#include "api/routes/access_routes.hpp"
#include "api/routes/common_fields.hpp"
#include "core/text.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::api {
namespace {

using http::Call;

void check_user_name(const std::string& name) {
  // An e-mail address will do too.
  check_id("'username', but for @ and +,", replace_all(replace_all(name, "@", "_"), "+", "_"));
}

std::string read_password_hash(const http::Fields& body) {
  const Value& password = body["password"];  // Unlike other fields, it is not quoted back.
  const std::size_t size = password.is_string() ? password.as_string().size() : 0;
  if (size < 5 || size > 256) throw invalid("'password' must be a string of 5 to 256 bytes");
  return hash_password(password.as_string());
}

std::optional<bool> read_is_sys_admin(const http::Fields& body) {
  const std::optional<std::string> role = body.text("role");
  if (!role) return std::nullopt;
  if (role == "sys_admin" || role == "default") return role == "sys_admin";
  throw invalid(fmt::format(
      "'role' must be sys_admin or default, not '{}'; the other roles are given in a tenant",
      *role));
}

/// So that somebody can always administer the manager.
void protect(const Call& call, std::string_view verb) {
  if (call.id != first_user && call.id != call.caller.user) return;
  throw invalid(fmt::format("cannot {} {}", verb,
                            call.id == first_user ? "the user 'admin'" : "your own user"),
                "illegal_action_error");
}

void require_self_or_sys_admin(const Call& call) {
  if (call.id == call.caller.user || call.caller.role == Role::sys_admin) return;
  throw Error{Error::Kind::forbidden, "only a sys_admin may see or change another user"};
}

class UserRoutes {
 public:
  UserRoutes(Accounts& accounts, Throttle& throttle) : accounts_{accounts}, throttle_{throttle} {}

  [[nodiscard]] http::Response list(const Call& call) const {
    const ListQuery query = http::list_query(call);
    return http::list_response(
        call, query, accounts_.list_users(query),
        [&](const UserRecord& user, const http::Selection&) { return fields_of(user, call); });
  }

  [[nodiscard]] http::Response own(const Call& call) const { return show(call, call.caller.user); }

  [[nodiscard]] http::Response get(const Call& call) const {
    require_self_or_sys_admin(call);
    return show(call, call.id);
  }

  [[nodiscard]] http::Response create(const Call& call) const {
    const http::Fields body = call.body();
    const std::string name = body.required_text("username");
    check_user_name(name);
    const bool is_sys_admin = read_is_sys_admin(body).value_or(false) || name == first_user;
    accounts_.add_user({name, read_password_hash(body), is_sys_admin, current_time()});
    return show(call, name, 201);
  }

  [[nodiscard]] http::Response edit(const Call& call) const {
    require_self_or_sys_admin(call);
    const http::Fields body = call.body();
    UserEdit changes{.is_sys_admin = read_is_sys_admin(body),
                     .show_getting_started = body.boolean("show_getting_started")};
    if (changes.is_sys_admin.has_value() && call.caller.role != Role::sys_admin) {
      throw Error{Error::Kind::forbidden, "only a sys_admin may change a user's 'role'"};
    }
    if (changes.is_sys_admin == false) protect(call, "demote");
    if (body.has("password")) {
      changes.password_hash = read_password_hash(body);
    } else if (!body.has("role") && !body.has("show_getting_started")) {
      throw invalid("send 'password', 'role' or 'show_getting_started'");
    }
    accounts_.edit_user(call.id, changes);
    if (changes.password_hash) throttle_.unlock(call.id);
    return show(call, call.id);
  }

  [[nodiscard]] http::Response set_active(const Call& call) const {
    const std::string action = call.body().required_text("action");
    if (action != "activate" && action != "deactivate") {
      throw invalid(fmt::format("'action' must be activate or deactivate, not '{}'", action));
    }
    if (action == "deactivate") protect(call, action);
    accounts_.edit_user(call.id, {.active = action == "activate"});
    return show(call, call.id);
  }

  [[nodiscard]] http::Response unlock(const Call& call) const {
    accounts_.edit_user(call.id, {});  // The write is what gives it an entry in the audit log.
    throttle_.unlock(call.id);
    return show(call, call.id);
  }

  [[nodiscard]] http::Response remove(const Call& call) const {
    protect(call, "delete");
    accounts_.remove_user(call.id);
    return {204};
  }

 private:
  [[nodiscard]] Map fields_of(const UserRecord& user, const Call& call) const {
    Map tenants;
    Map direct;
    for (const auto& [name, role] : user.tenants) {
      tenants.set(name, Map{{"tenant-role", to_string(role)}, {"roles", List{to_string(role)}}});
      direct.set(name, to_string(role));
    }
    const bool detailed = call.options().flag("_get_data");
    return {{"username", user.name},
            {"role", user.system_role()},
            {"active", user.active},
            {"is_locked", throttle_.is_locked(user.name, current_time())},
            {"tenants", detailed ? Value{tenants} : Value{tenants.size()}},
            {"groups", detailed ? Value{List{}} : Value{0}},
            {"tenant_roles", Map{{"direct", direct}, {"groups", Map{}}}},
            {"group_system_roles", Map{}},
            {"created_at", show_time(user.created_at)},
            {"first_login_at", show_time(user.first_login_at)},
            {"last_login_at", show_time(user.last_login_at)},
            {"show_getting_started", user.show_getting_started}};
  }

  [[nodiscard]] http::Response show(const Call& call, const std::string& name,
                                    int status = 200) const {
    return http::json_response(
        http::Selection{call}.apply(fields_of(accounts_.get_user(name), call)), status);
  }

  Accounts& accounts_;
  Throttle& throttle_;
};

}  // namespace

void add_user_routes(http::Router& router, Accounts& accounts, Throttle& throttle) {
  const auto add = [&](const char* method, const char* path, auto action) {
    router.add(method, path, std::bind_front(action, UserRoutes{accounts, throttle}));
  };
  add("GET", "/user", &UserRoutes::own);
  add("GET", "/users", &UserRoutes::list);
  add("PUT", "/users", &UserRoutes::create);
  add("GET", "/users/{id}", &UserRoutes::get);
  add("POST", "/users/{id}", &UserRoutes::edit);
  add("DELETE", "/users/{id}", &UserRoutes::remove);
  add("POST", "/users/active/{id}", &UserRoutes::set_active);
  add("POST", "/users/unlock/{id}", &UserRoutes::unlock);
}

}  // namespace tutti::api
