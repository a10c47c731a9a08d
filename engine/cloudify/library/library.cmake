tutti_embed(tutti_engine cloudify_types ${CMAKE_CURRENT_LIST_DIR}/types.yaml)
