#include "workflows/manager/parse_options.hpp"

#include "workflows/composition/plugin.hpp"

namespace tutti {

ParseOptions parse_options(const ImportSettings& settings, const Registry& registry,
                           const Path& cache) {
  ParseOptions options{.import_map = settings.import_map,
                       .profile_path = settings.profile_path,
                       .strict = settings.strict};
  for (const Plugin& plugin : registry.plugins()) {
    if (!plugin.type_library.empty())
      options.libraries.push_back({plugin.name, plugin.type_library});
  }
  if (!settings.offline) {
    FetchOptions fetching = fetch_options(settings);
    fetching.cache = cache;
    options.fetch = [fetching](const std::string& url) { return fetch_url(url, fetching); };
  }
  options.has_executor = [&registry](std::string_view task) {
    return registry.find(task) || is_composition_task(task);
  };
  return options;
}

FetchOptions fetch_options(const ImportSettings& settings) {
  FetchOptions options;
  if (!settings.allow_private_addresses) options.policy = AddressPolicy{settings.allowed_networks};
  return options;
}

}  // namespace tutti
