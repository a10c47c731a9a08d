# Run by tutti_host_plugins: writes the functions of ${library} as the linker's list ${output}.
execute_process(COMMAND ${nm} --defined-only --extern-only --portability ${library}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9_]+ T " functions "${listing}")
string(REPLACE " T " "\n" functions "${functions}")
file(WRITE ${output} "{${functions};};\n")
