tutti_library(sdk PUBLIC tutti_core PRIVATE ${CMAKE_DL_LIBS})

# tutti_host_plugins(PROGRAM)
# A plugin carries no copy of core/: it calls the program's. So the program holds all of core/,
# whether it uses it or not, and exports that and nothing else.
function(tutti_host_plugins program)
  set(list ${CMAKE_CURRENT_BINARY_DIR}/${program}.exports)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cmake/list_exports.cmake)
  add_custom_command(
    OUTPUT ${list}
    COMMAND ${CMAKE_COMMAND} -Dnm=${CMAKE_NM} -Dlibrary=$<TARGET_FILE:tutti_core> -Doutput=${list}
            -P ${script}
    DEPENDS tutti_core ${script})
  target_sources(${program} PRIVATE ${list} $<TARGET_OBJECTS:tutti_core>)
  target_link_options(${program} PRIVATE LINKER:--dynamic-list=${list})
endfunction()

# The component "sdk": what find_package(Tutti) finds.
include(CMakePackageConfigHelpers)
block()
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sdk)

  # Whatever is installed is promised to plugins: see plugin.hpp.
  set(core_headers error files json log ordered_map random text time value value_path version)
  list(TRANSFORM core_headers REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/\\0.hpp")
  install(FILES ${core_headers} DESTINATION include/tutti/core)
  install(FILES context.hpp outcome.hpp plugin.hpp registry.hpp test_kit.hpp
          DESTINATION include/tutti/plugins/sdk)
  install(TARGETS tutti_core tutti_sdk ARCHIVE DESTINATION lib/tutti)
  install(DIRECTORY DESTINATION lib/tutti/plugins)

  configure_package_config_file(cmake/TuttiConfig.cmake.in TuttiConfig.cmake
                                INSTALL_DESTINATION lib/cmake/Tutti)
  write_basic_package_version_file(TuttiConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/TuttiConfig.cmake
                ${CMAKE_CURRENT_BINARY_DIR}/TuttiConfigVersion.cmake
          DESTINATION lib/cmake/Tutti)
endblock()
