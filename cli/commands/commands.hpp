#pragma once

#include "cli/arguments.hpp"

// Each command gives its exit status, or throws Error.

namespace tutti::cli {

// check.cpp
int validate(const Arguments& arguments);
int plan(const Arguments& arguments);

// deploy.cpp
int create(const Arguments& arguments);
int install(const Arguments& arguments);
int uninstall(const Arguments& arguments);

// update.cpp
int update(const Arguments& arguments);

// control.cpp
int run(const Arguments& arguments);
int resume(const Arguments& arguments);
int cancel(const Arguments& arguments);

// status.cpp
int status(const Arguments& arguments);

// inspect.cpp
int events(const Arguments& arguments);
int instances(const Arguments& arguments);
int outputs(const Arguments& arguments);
int plugins(const Arguments& arguments);

// blueprints.cpp
int upload_blueprint(const Arguments& arguments);
int list_blueprints(const Arguments& arguments);
int delete_blueprint(const Arguments& arguments);

// secrets.cpp
int set_secret(const Arguments& arguments);
int get_secret(const Arguments& arguments);
int list_secrets(const Arguments& arguments);
int delete_secret(const Arguments& arguments);

// hosts.cpp
int list_hosts(const Arguments& arguments);
int forget_host(const Arguments& arguments);

// serve.cpp
int serve(const Arguments& flags);

}  // namespace tutti::cli
