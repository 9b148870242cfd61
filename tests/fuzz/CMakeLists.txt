# To fuzz, configure with Clang, -DEARSHOT_FUZZ=ON and
# -DCMAKE_CXX_FLAGS='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=function'
# (Clang 14 cannot compile coroutines with that one check). Without the option a fuzzer can
# still be compiled, so that it is linted.
function(earshot_fuzzer name library)
  if(EARSHOT_FUZZ)
    add_executable(${name} ${name}.cpp ${ARGN})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  endif()
  earshot_strict(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

earshot_fuzzer(api_fuzzer earshot ../stress/host.cpp ../stress/level_operations.cpp ../stress/operations.cpp
               ../stress/promises.cpp ../stress/query_operations.cpp ../stress/sound_operations.cpp)
if(EARSHOT_TOOLS)
  earshot_fuzzer(scene_fuzzer earshot_scene_tools)
  earshot_fuzzer(mesh_fuzzer earshot_scene_tools)
endif()
