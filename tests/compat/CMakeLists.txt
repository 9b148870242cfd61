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

# Builds a frozen client twice: on its release's headers, as a game that was built then runs now,
# and on today's, as its source builds now. `vendor` is a list of folders.
function(earshot_release_client name vendor)
  cmake_parse_arguments(PARSE_ARGV 2 client "" "" "SOURCES;LIBRARIES;DEFINITIONS")
  foreach(headers frozen current)
    set(target test_compat_${name}_${headers})
    add_executable(${target} EXCLUDE_FROM_ALL ${client_SOURCES})
    add_dependencies(tests ${target})
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17
                          CXX_EXTENSIONS OFF)
    earshot_optimise_less(${target} -O0)
    target_compile_definitions(${target} PRIVATE ${client_DEFINITIONS})
    target_link_libraries(${target} PRIVATE $<IF:$<BOOL:${EARSHOT_SHARED}>,earshot_shared,earshot>
                          ${client_LIBRARIES} $<$<BOOL:${UNIX}>:m>)
    # The arguments are those that scripts/platforms gives to every frozen client.
    add_test(NAME Compat.${name}_${headers}
             COMMAND ${target} ${CMAKE_CURRENT_SOURCE_DIR}/scene_v1.json ${name}_${headers}.json)
  endforeach()
  target_include_directories(test_compat_${name}_frozen BEFORE PRIVATE ${vendor})
  # With no compile command, the linter does not see the frozen headers.
  set_target_properties(test_compat_${name}_frozen PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

set(vendor_1_0 release_1_0/vendor client/vendor)
set(vendor_1_1 release_1_1/vendor)
if(EARSHOT_TOOLS)
  set(with_scenes SOURCES release_1_1/scene.c LIBRARIES earshot_scene
                  DEFINITIONS SCENES="${CMAKE_CURRENT_SOURCE_DIR}")
endif()

earshot_release_client(wrapper_1_0 "${vendor_1_0}" SOURCES release_1_0/wrapper.cpp)
earshot_release_client(client_1_1 "${vendor_1_1}" ${with_scenes}
                       SOURCES release_1_1/main.c release_1_1/output.c release_1_1/wrapper.cpp)

if(NOT CMAKE_CROSSCOMPILING)
  find_package(OpenAL REQUIRED)
  foreach(release 1_0 1_1)
    earshot_release_client(openal_${release} "${vendor_${release}}" SOURCES release_${release}/openal.c
                           LIBRARIES earshot::openal ${OPENAL_LIBRARY})
    if(EARSHOT_TOOLS)
      add_test(NAME Compat.tool_${release}
               COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:earshot_cli>
                       -P ${CMAKE_CURRENT_SOURCE_DIR}/release_${release}/tool.cmake)
    endif()
  endforeach()
endif()
if(TARGET earshot_miniaudio_code)
  earshot_release_client(miniaudio_1_1 "${vendor_1_1}" SOURCES release_1_1/miniaudio.c
                         LIBRARIES earshot::miniaudio earshot_miniaudio_code)
endif()
