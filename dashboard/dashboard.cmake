# tutti_embed_dashboard(TARGET SOURCE)
# Bundles the dashboard and compiles it into TARGET, for SOURCE to serve. It downloads nothing:
# `npm ci` must have run in this folder, as ./dev sees to.

set(have_packages OFF)
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/node_modules)
  set(have_packages ON)
endif()
option(TUTTI_DASHBOARD "Build the web dashboard, which needs Node.js" ${have_packages})

function(tutti_embed_dashboard target source)
  if(NOT TUTTI_DASHBOARD)
    return()
  endif()
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  if(NOT EXISTS ${folder}/node_modules)
    message(FATAL_ERROR "Run `npm ci` in ${folder}, or configure with -DTUTTI_DASHBOARD=OFF")
  endif()
  find_program(NODE node REQUIRED)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*)
  set(bundle ${PROJECT_BINARY_DIR}/dashboard)
  add_custom_command(
    OUTPUT ${bundle}/script.js ${bundle}/style.css
    COMMAND ${NODE} build.js ${bundle}
    WORKING_DIRECTORY ${folder}
    DEPENDS ${sources} ${folder}/build.js ${folder}/package-lock.json)
  tutti_embed(${target} dashboard_page ${folder}/index.html)
  tutti_embed(${target} dashboard_icon ${folder}/icon.svg)
  tutti_embed(${target} dashboard_script ${bundle}/script.js)
  tutti_embed(${target} dashboard_style ${bundle}/style.css)
  set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS TUTTI_DASHBOARD SKIP_PRECOMPILE_HEADERS ON)
endfunction()
