tutti_library(occi PUBLIC tutti_sdk)
tutti_embed(tutti_occi occi_types plugin.yaml)
