# What `cmake --install` adds to the programs and the SDK. The packages hold the same.

install(FILES tutti.service tutti-runner@.service tutti-runner@.socket
        DESTINATION lib/systemd/system)
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME tutti.conf)
install(FILES man/ctx.1 man/ctx-sh.1 man/tutti-runner.1 DESTINATION share/man/man1)

set(doc share/doc/tutti)
install(FILES ../README.md ../CONTRIBUTING.md DESTINATION ${doc})
install(DIRECTORY ../docs ../examples DESTINATION ${doc} PATTERN __pycache__ EXCLUDE)
install(FILES tutti.yaml nginx.conf prometheus-alerts.yaml DESTINATION ${doc}/deploy)

# The notices of the libraries that the dashboard's bundle holds.
if(TUTTI_DASHBOARD)
  foreach(library @dagrejs/dagre @dagrejs/graphlib fflate nanotar preact)
    cmake_path(GET library FILENAME name)
    install(FILES ../dashboard/node_modules/${library}/LICENSE DESTINATION ${doc}/notices
            RENAME ${name}.txt)
  endforeach()
endif()

# tutti_install_output(FILE ARGUMENT...): installs what the program prints.
function(tutti_install_output file)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET file FILENAME name)
  set(made ${CMAKE_CURRENT_BINARY_DIR}/${name})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:tutti>]] ${ARGN} OUTPUT_FILE [[${made}]]
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${made} DESTINATION ${folder})
endfunction()
tutti_install_output(share/man/man1/tutti.1 manual)
tutti_install_output(share/bash-completion/completions/tutti "completion bash")
tutti_install_output(share/zsh/vendor-completions/_tutti "completion zsh")
