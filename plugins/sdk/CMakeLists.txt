tutti_library(sdk PUBLIC tutti_core)
