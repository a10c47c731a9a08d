tutti_library(cli PRIVATE
  tutti_api CLI11::CLI11
  tutti_aiorchestra tutti_artifact
  tutti_diamond tutti_gcp tutti_occi tutti_openstack tutti_script tutti_ssh tutti_vcloud)
tutti_embed(tutti_cli completion_bash reference/completion.bash.in)
tutti_embed(tutti_cli completion_zsh reference/completion.zsh.in)
tutti_embed(tutti_cli manual_page reference/tutti.1.in)

add_executable(tutti main.cpp)
target_link_libraries(tutti PRIVATE tutti_cli tutti_engine)
add_dependencies(tutti tutti_script_programs)
tutti_host_plugins(tutti)
install(TARGETS tutti)
