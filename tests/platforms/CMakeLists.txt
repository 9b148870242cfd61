# The walk that every platform must hear alike. Its library is the one that a game would ship.
add_executable(platform_walk EXCLUDE_FROM_ALL walk.cpp)
earshot_strict(platform_walk)
target_link_libraries(platform_walk PRIVATE $<IF:$<BOOL:${EARSHOT_SHARED}>,earshot_shared,earshot>)
if(EMSCRIPTEN)
  target_compile_options(platform_walk PRIVATE -fwasm-exceptions)
  target_link_options(platform_walk PRIVATE -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -Wno-version-check)
endif()
