# scripts/fuzz builds and runs these. Without EARSHOT_FUZZ they can still be compiled, so that they
# are linted.
function(earshot_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  if(EARSHOT_FUZZ)
    add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp ${arg_SOURCES})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(${name} PRIVATE fuzz_cpu_limit)
  else()
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  endif()
  earshot_strict(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
endfunction()

add_library(fuzz_cpu_limit OBJECT EXCLUDE_FROM_ALL cpu_limit.cpp)
earshot_strict(fuzz_cpu_limit)

earshot_fuzzer(api_fuzzer LIBRARIES earshot
               SOURCES ../stress/host.cpp ../stress/level_operations.cpp ../stress/operations.cpp
               ../stress/promises.cpp ../stress/query_operations.cpp ../stress/sound_operations.cpp)
if(NOT EARSHOT_TOOLS)
  return()
endif()

add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL checks.cpp mutations.cpp)
earshot_strict(fuzz_support)
target_include_directories(fuzz_support PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_support PUBLIC earshot_scene_tools)

earshot_fuzzer(scene_fuzzer SOURCES ${PROJECT_SOURCE_DIR}/tools/cli/number_lists.cpp
               LIBRARIES fuzz_support)
earshot_fuzzer(recording_fuzzer LIBRARIES fuzz_support earshot_scene)
earshot_fuzzer(gltf_fuzzer LIBRARIES fuzz_support)
earshot_fuzzer(mesh_fuzzer LIBRARIES fuzz_support)
if(EARSHOT_SOFA)
  earshot_fuzzer(sound_fuzzer LIBRARIES fuzz_support earshot_audio earshot::mysofa)
  target_link_options(sound_fuzzer PRIVATE LINKER:--wrap=mysofa_load,--wrap=mysofa_check)
endif()

if(EARSHOT_FUZZ)
  # The tests share this build. Tracing comparisons helps a fuzzer to guess keys and magic numbers,
  # but would make the library's tests several times slower, so the library only counts branches.
  # Clang 14 cannot compile coroutines with both those counters and its check of function types.
  target_compile_options(earshot_internal INTERFACE
                         -fsanitize-coverage=inline-8bit-counters,pc-table -fno-sanitize=function)
  foreach(readers earshot_scene_model earshot_scene earshot_audio)
    target_compile_options(${readers} PRIVATE -fsanitize=fuzzer-no-link)
    target_compile_definitions(${readers} PRIVATE _GLIBCXX_ASSERTIONS)
  endforeach()
  target_compile_options(scene_fuzzer PRIVATE -fsanitize=fuzzer-no-link)
endif()
