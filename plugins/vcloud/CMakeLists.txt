find_package(pugixml REQUIRED)
tutti_library(vcloud PUBLIC tutti_sdk tutti_plugins_common PRIVATE tutti_keys pugixml::pugixml)
tutti_embed(tutti_vcloud vcloud_types plugin.yaml)
