#pragma once

#include "cli/arguments.hpp"

// The commands of whoever keeps a manager's host. Each gives its exit status, or throws Error.

namespace tutti::cli {

// backup.cpp
int backup(const Arguments& flags);
int restore(const Arguments& flags);

// correct.cpp
int set_instance(const Arguments& arguments);
int forget_deployment(const Arguments& arguments);

// doctor.cpp
int doctor(const Arguments& flags);

// reference.cpp
int print_completion(const Arguments& arguments);
int print_manual(const Arguments& arguments);

// store.cpp
int rotate_store_key(const Arguments& flags);
int migrate_store(const Arguments& flags);

}  // namespace tutti::cli
