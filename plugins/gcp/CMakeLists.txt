tutti_library(gcp PUBLIC tutti_sdk)
tutti_embed(tutti_gcp gcp_types plugin.yaml)
