tutti_library(cli PRIVATE
  tutti_workflows CLI11::CLI11
  tutti_diamond tutti_gcp tutti_occi tutti_openstack tutti_vcloud)

add_executable(tutti main.cpp)
target_link_libraries(tutti PRIVATE tutti_cli tutti_engine)
install(TARGETS tutti)
