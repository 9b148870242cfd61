# Checks "Stability" in docs/integrating.md. `client` has its own copy of release 1.0's headers, and
# is never edited: a failure here means that the library has broken its users.
function(earshot_frozen_client name)
  set(target test_compat_${name})
  add_executable(${target} EXCLUDE_FROM_ALL client/main.c client/level.c client/output.c
                 client/routes.c client/sources.c)
  add_dependencies(tests ${target})
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_include_directories(${target} BEFORE PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE $<IF:$<BOOL:${EARSHOT_SHARED}>,earshot_shared,earshot>
                        $<$<BOOL:${UNIX}>:m>)
  if(EARSHOT_TOOLS)
    target_sources(${target} PRIVATE client/scene.c)
    target_compile_definitions(${target} PRIVATE WITH_SCENE_LIBRARY)
    target_link_libraries(${target} PRIVATE earshot_scene)
  endif()
  add_test(NAME Compat.${name}
           COMMAND ${target} ${CMAKE_CURRENT_SOURCE_DIR}/scene_v1.json ${name}.json)
endfunction()

# As a game that was built then runs now, and as its source builds now.
earshot_frozen_client(frozen_headers ${CMAKE_CURRENT_SOURCE_DIR}/client/vendor)
earshot_frozen_client(current_headers)
