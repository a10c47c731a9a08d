tutti_library(api PUBLIC tutti_workflows PRIVATE Boost::headers Boost::url PkgConfig::sodium)
