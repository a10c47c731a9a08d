#include "plugins/common/libcurl.hpp"

#include "core/error.hpp"
#include "core/shared_library.hpp"

namespace tutti {
namespace {

Libcurl load() {
  const SharedLibrary library{"libcurl.so.4"};
  decltype(&curl_global_init) global_init = nullptr;
  library.bind(global_init, "curl_global_init");
  if (global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw unavailable("cannot start libcurl");

  Libcurl curl{};
  library.bind(curl.easy_init, "curl_easy_init");
  library.bind(curl.easy_cleanup, "curl_easy_cleanup");
  library.bind(curl.easy_setopt, "curl_easy_setopt");
  library.bind(curl.easy_getinfo, "curl_easy_getinfo");
  library.bind(curl.easy_strerror, "curl_easy_strerror");
  library.bind(curl.multi_init, "curl_multi_init");
  library.bind(curl.multi_cleanup, "curl_multi_cleanup");
  library.bind(curl.multi_add_handle, "curl_multi_add_handle");
  library.bind(curl.multi_remove_handle, "curl_multi_remove_handle");
  library.bind(curl.multi_perform, "curl_multi_perform");
  library.bind(curl.multi_poll, "curl_multi_poll");
  library.bind(curl.multi_wakeup, "curl_multi_wakeup");
  library.bind(curl.multi_info_read, "curl_multi_info_read");
  library.bind(curl.slist_append, "curl_slist_append");
  library.bind(curl.slist_free_all, "curl_slist_free_all");
  library.bind(curl.url, "curl_url");
  library.bind(curl.url_cleanup, "curl_url_cleanup");
  library.bind(curl.url_get, "curl_url_get");
  library.bind(curl.url_set, "curl_url_set");
  library.bind(curl.free, "curl_free");
  return curl;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl curl = load();
  return curl;
}

}  // namespace tutti
