tutti_library(engine
  PUBLIC tutti_core
  PRIVATE LibArchive::LibArchive PkgConfig::re2 PkgConfig::yaml)
include(cloudify/library/library.cmake)
tutti_embed(tutti_engine tosca_workflows deploy/tosca_workflows.yaml)
include(tosca/library/library.cmake)
