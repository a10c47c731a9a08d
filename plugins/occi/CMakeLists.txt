tutti_library(occi PUBLIC tutti_sdk tutti_plugins_common PRIVATE tutti_keys)
tutti_embed(tutti_occi occi_types plugin.yaml)
