#include "cli/commands/administer.hpp"

#include <unistd.h>

#include <fmt/format.h>

#include "cli/client/client.hpp"
#include "cli/environment.hpp"
#include "cli/local/secret_input.hpp"
#include "cli/local/store_checks.hpp"
#include "cli/parser.hpp"
#include "cli/terminal/output.hpp"
#include "cli/views/names.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/accounts.hpp"

namespace tutti::cli {
namespace {

/// Accounts may be set up before the first `serve`, but a new store can also be a mistyped path.
Client client_for(const Arguments& arguments) {
  warn_of_new_store(arguments);
  return Client{arguments};
}

std::string read_new_password() {
  std::string password = read_secret("New password: ");
  if (::isatty(STDIN_FILENO) == 1 && read_secret("Again: ") != password) {
    throw invalid("the two passwords differ");
  }
  return password;
}

int confirm(const Arguments& arguments, const Value& result, const std::string& text) {
  print_result(arguments.json, result, text);
  return exit_success;
}

int remove_named(const Arguments& arguments, const std::string& kind) {
  client_for(arguments).remove(path_of(kind + "s", arguments.name));
  return confirm(arguments, Map{{"name", arguments.name}},
                 fmt::format("Deleted {} '{}'.", kind, arguments.name));
}

/// "sales (user), test (viewer)"
std::string roles_in(const Value& by_name) {
  Strings parts;
  if (!by_name.is_map()) return {};
  for (const auto& [name, role] : by_name.as_map()) {
    parts.push_back(fmt::format("{} ({})", name, role.as_string()));
  }
  return join(parts, ", ");
}

Span day_and_time(const Value& timestamp) {
  return {timestamp.is_null() ? "never" : local_time(timestamp, "%F %R")};
}

Map membership(const Arguments& arguments) {
  return {{"tenant_name", arguments.tenant.value_or(first_tenant)}, {"username", arguments.name}};
}

int set_active(const Arguments& arguments, const std::string& action) {
  const Value user =
      client_for(arguments).post(path_of("users/active", arguments.name), Map{{"action", action}});
  return confirm(arguments, user, fmt::format("User '{}' is {}d.", arguments.name, action));
}

}  // namespace

int create_user(const Arguments& arguments) {
  const Map request{{"username", arguments.name},
                    {"password", read_new_password()},
                    {"role", arguments.sys_admin ? "sys_admin" : "default"}};
  return confirm(
      arguments, client_for(arguments).put("/users", request),
      fmt::format("Created user '{}'.{}", arguments.name,
                  arguments.sys_admin ? "" : " Give them a role with 'tutti users grant'."));
}

int list_users(const Arguments& arguments) {
  const List users = client_for(arguments).list("/users");
  Lines rows;
  for (const Value& user : users) {
    const bool is_sys_admin = user["role"] == Value{"sys_admin"};
    const char* state_if_active = user["is_locked"].truthy() ? "locked" : "active";
    rows.push_back({{user["username"].as_string(), Style::bold},
                    {user["active"].truthy() ? state_if_active : "deactivated"},
                    day_and_time(user["last_login_at"]),
                    {is_sys_admin ? "sys_admin" : roles_in(user["tenant_roles"]["direct"])}});
  }
  print_result(arguments.json, users,
               table({"USER", "STATE", "LAST SEEN", "ROLES"}, std::move(rows)));
  return exit_success;
}

int set_password(const Arguments& arguments) {
  const std::string path = path_of("users", arguments.name);
  const Map request{{"username", arguments.name}, {"password", read_new_password()}};
  Client client = client_for(arguments);
  const bool is_owner = client.is_embedded() && arguments.name == first_user;
  // Otherwise the first `serve` makes that user.
  const Value user =
      is_owner && !client.find(path) ? client.put("/users", request) : client.post(path, request);
  if (is_owner) std::filesystem::remove(client.data_folder() / "admin-password");
  return confirm(arguments, user, fmt::format("Set the password of '{}'.", arguments.name));
}

int grant_role(const Arguments& arguments) {
  Map request = membership(arguments);
  request.set("role", arguments.role);
  const std::string tenant = request.at("tenant_name").as_string();
  Client client = client_for(arguments);
  const Value members =
      client.get(path_of("tenants", tenant), {{"_get_data", "true"}})["user_roles"]["direct"];
  const Value result = members.find(arguments.name) != nullptr
                           ? client.patch("/tenants/users", request)
                           : client.put("/tenants/users", request);
  return confirm(
      arguments, result,
      fmt::format("User '{}' has the role {} in '{}'.", arguments.name, arguments.role, tenant));
}

int revoke_role(const Arguments& arguments) {
  const Map request = membership(arguments);
  client_for(arguments).remove("/tenants/users", {}, request);
  return confirm(arguments, request,
                 fmt::format("User '{}' is no longer a member of '{}'.", arguments.name,
                             request.at("tenant_name").as_string()));
}

int activate_user(const Arguments& arguments) {
  return set_active(arguments, "activate");
}

int deactivate_user(const Arguments& arguments) {
  return set_active(arguments, "deactivate");
}

int delete_user(const Arguments& arguments) {
  return remove_named(arguments, "user");
}

int create_tenant(const Arguments& arguments) {
  return confirm(arguments, client_for(arguments).post(path_of("tenants", arguments.name), Map{}),
                 fmt::format("Created tenant '{}'.", arguments.name));
}

int list_tenants(const Arguments& arguments) {
  const List tenants = client_for(arguments).list("/tenants", {{"_get_data", "true"}});
  Lines rows;
  for (const Value& tenant : tenants) {
    rows.push_back(
        {{tenant["name"].as_string(), Style::bold}, {roles_in(tenant["user_roles"]["direct"])}});
  }
  print_result(arguments.json, tenants, table({"TENANT", "MEMBERS"}, std::move(rows)));
  return exit_success;
}

int delete_tenant(const Arguments& arguments) {
  return remove_named(arguments, "tenant");
}

int create_token(const Arguments& arguments) {
  Map request{{"description", arguments.description}, {"username", arguments.user}};
  if (arguments.days) {
    request.set("expiration_date",
                format_time(current_time() + from_seconds(*arguments.days * 24 * 3600)));
  }
  const Value token = client_for(arguments).post("/tokens", request);
  return confirm(arguments, token, token["value"].as_string());
}

int list_tokens(const Arguments& arguments) {
  const List tokens = client_for(arguments).list("/tokens", {{"_sort", "created_at"}});
  Lines rows;
  for (const Value& token : tokens) {
    rows.push_back({{token["id"].as_string(), Style::bold},
                    {token["username"].as_string()},
                    day_and_time(token["expiration_date"]),
                    day_and_time(token["last_used"]),
                    {text_of(token["description"])}});
  }
  print_result(arguments.json, tokens,
               table({"TOKEN", "USER", "EXPIRES", "LAST USED", "DESCRIPTION"}, std::move(rows)));
  return exit_success;
}

int delete_token(const Arguments& arguments) {
  return remove_named(arguments, "token");
}

int maintenance(const Arguments& arguments) {
  const std::string& wanted = arguments.name;
  if (!contains(Strings{"", "on", "off"}, wanted)) throw WrongCall{"STATE must be on or off"};
  require_store(arguments);
  Client client{arguments};
  Value state = client.get("/maintenance");
  const auto is_on = [&] { return state["status"] != Value{"deactivated"}; };
  if (!wanted.empty() && is_on() != (wanted == "on")) {
    state = client.post(is_on() ? "/maintenance/deactivate" : "/maintenance/activate", Map{});
  }
  std::string text = is_on() ? "Maintenance mode is on" : "Maintenance mode is off";
  if (const Value& running = state["remaining_executions"]; running.is_list()) {
    text += ", and waits for " + count_of(running.as_list().size(), "execution");
  }
  return confirm(arguments, state, text + ".");
}

}  // namespace tutti::cli
