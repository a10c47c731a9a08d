tutti_library(core PRIVATE nlohmann_json::nlohmann_json PkgConfig::sodium spdlog::spdlog)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS TUTTI_VERSION="${PROJECT_VERSION}")
