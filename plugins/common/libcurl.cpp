#include "plugins/common/libcurl.hpp"

#include <dlfcn.h>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {
namespace {

void* loaded(void* address) {
  if (address == nullptr) throw unavailable(fmt::format("cannot load libcurl: {}", ::dlerror()));
  return address;
}

Libcurl load() {
  void* const library = loaded(::dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL));
  const auto bind = [library]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(loaded(::dlsym(library, name)));
  };

  decltype(&curl_global_init) global_init = nullptr;
  bind(global_init, "curl_global_init");
  if (global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw unavailable("cannot start libcurl");

  Libcurl curl{};
  bind(curl.easy_init, "curl_easy_init");
  bind(curl.easy_cleanup, "curl_easy_cleanup");
  bind(curl.easy_setopt, "curl_easy_setopt");
  bind(curl.easy_getinfo, "curl_easy_getinfo");
  bind(curl.easy_strerror, "curl_easy_strerror");
  bind(curl.multi_init, "curl_multi_init");
  bind(curl.multi_cleanup, "curl_multi_cleanup");
  bind(curl.multi_add_handle, "curl_multi_add_handle");
  bind(curl.multi_remove_handle, "curl_multi_remove_handle");
  bind(curl.multi_perform, "curl_multi_perform");
  bind(curl.multi_poll, "curl_multi_poll");
  bind(curl.multi_wakeup, "curl_multi_wakeup");
  bind(curl.multi_info_read, "curl_multi_info_read");
  bind(curl.slist_append, "curl_slist_append");
  bind(curl.slist_free_all, "curl_slist_free_all");
  bind(curl.url, "curl_url");
  bind(curl.url_cleanup, "curl_url_cleanup");
  bind(curl.url_get, "curl_url_get");
  bind(curl.url_set, "curl_url_set");
  bind(curl.free, "curl_free");
  return curl;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl curl = load();
  return curl;
}

}  // namespace tutti
