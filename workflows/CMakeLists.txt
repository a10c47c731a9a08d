tutti_library(workflows PUBLIC tutti_engine tutti_plugins_common tutti_sdk tutti_storage
              PRIVATE PkgConfig::re2 ${CMAKE_DL_LIBS})
