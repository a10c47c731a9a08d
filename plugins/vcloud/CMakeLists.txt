tutti_library(vcloud PUBLIC tutti_sdk)
tutti_embed(tutti_vcloud vcloud_types plugin.yaml)
