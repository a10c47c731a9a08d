#pragma once

#include <initializer_list>
#include <string_view>

#include "plugins/aiorchestra/node.hpp"

namespace tutti::aiorchestra {

/// The executors, under the names of the Python functions that they stand for.
struct Operations {
  struct Entry {
    std::string_view function;
    void (*run)(Node& node);
  };
  /// `module` is one of openstack_plugin.tasks.
  void add(std::string_view module, std::initializer_list<Entry> entries);

  const cloud::Settings& settings;
  OrderedMap<Executor> executors;
};

void add_credential_operations(Operations& operations);
void add_server_operations(Operations& operations);
void add_network_operations(Operations& operations);
void add_port_operations(Operations& operations);
void add_security_group_operations(Operations& operations);
void add_balancer_operations(Operations& operations);

}  // namespace tutti::aiorchestra
