tutti_library(aiorchestra PUBLIC tutti_sdk)
tutti_embed(tutti_aiorchestra aiorchestra_types types.yaml)
