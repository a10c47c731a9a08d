tutti_embed(tutti_engine tosca_types ${CMAKE_CURRENT_LIST_DIR}/types.yaml)
