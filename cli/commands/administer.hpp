#pragma once

#include "cli/arguments.hpp"

// The commands of whoever administers a manager. Each gives its exit status, or throws Error.

namespace tutti::cli {

int create_user(const Arguments& arguments);
int list_users(const Arguments& arguments);
int set_password(const Arguments& arguments);
int grant_role(const Arguments& arguments);
int revoke_role(const Arguments& arguments);
int activate_user(const Arguments& arguments);
int deactivate_user(const Arguments& arguments);
int delete_user(const Arguments& arguments);

int create_tenant(const Arguments& arguments);
int list_tenants(const Arguments& arguments);
int delete_tenant(const Arguments& arguments);

int create_token(const Arguments& arguments);
int list_tokens(const Arguments& arguments);
int delete_token(const Arguments& arguments);

int maintenance(const Arguments& arguments);

}  // namespace tutti::cli
