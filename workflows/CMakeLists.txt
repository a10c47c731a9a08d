tutti_library(workflows PUBLIC tutti_engine tutti_sdk)
