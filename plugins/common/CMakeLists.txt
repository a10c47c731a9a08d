tutti_library(plugins_common PUBLIC tutti_core PRIVATE CURL::libcurl PkgConfig::sodium)
