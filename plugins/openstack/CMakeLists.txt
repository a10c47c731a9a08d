tutti_library(openstack PUBLIC tutti_sdk)
tutti_embed(tutti_openstack openstack_types plugin.yaml)
