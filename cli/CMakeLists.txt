tutti_library(cli PRIVATE tutti_workflows CLI11::CLI11)

add_executable(tutti main.cpp)
target_link_libraries(tutti PRIVATE tutti_cli tutti_engine)
