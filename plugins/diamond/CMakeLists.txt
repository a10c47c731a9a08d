tutti_library(diamond PUBLIC tutti_sdk)
tutti_embed(tutti_diamond diamond_types plugin.yaml)
