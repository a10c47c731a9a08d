#include "workflows/manager/manager.hpp"

#include <utility>

#include "workflows/composition/plugin.hpp"
#include "workflows/manager/parse_options.hpp"

namespace tutti {
namespace {

ManagerSettings checked(ManagerSettings settings) {
  static_cast<void>(fetch_options(settings.imports));
  return settings;
}

Store open_store(const ManagerSettings& settings) {
  if (settings.database.empty()) return Store::open(settings.data_folder, settings.secret_key);
  if (settings.role == ManagerSettings::Role::embedded) {
    throw invalid("with a store in PostgreSQL only daemons run workflows: name one with --url");
  }
  make_private_folder(settings.data_folder);
  return Store::connect(settings.database, settings.secret_key);
}

}  // namespace

Manager::Manager(ManagerSettings chosen_settings, Registry plugins)
    : settings{checked(std::move(chosen_settings))},
      registry{std::move(plugins)},
      store{open_store(settings)},
      folders{settings.data_folder, store},
      dispatcher{settings, store, folders, registry},
      blueprints{store, folders, registry, settings.imports},
      deployments{store, folders, dispatcher},
      executions{store, dispatcher, settings},
      updates{store, folders, registry, executions},
      groups{store, dispatcher, deployments},
      schedules{store, dispatcher, executions} {
  registry.add(composition_plugin(*this));
  if (settings.role == ManagerSettings::Role::daemon) {
    dispatcher.keep_time_for([this](Time now) { return schedules.run_due(now); });
  }
  if (settings.role == ManagerSettings::Role::embedded) dispatcher.start();
}

Manager::~Manager() {
  shut_down({});  // before the services go: composition's operations call them
}

void Manager::shut_down(Duration grace) {
  dispatcher.stop(grace);
}

}  // namespace tutti
