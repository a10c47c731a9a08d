tutti_library(gcp PUBLIC tutti_sdk tutti_plugins_common PRIVATE tutti_keys)
tutti_embed(tutti_gcp gcp_types plugin.yaml)
