# miniaudio itself, for the tests and the example of its node. This makes the target
# earshot_miniaudio_code if the header is found; scripts/get-miniaudio gets it.
find_path(EARSHOT_MINIAUDIO_INCLUDE_DIR miniaudio.h PATH_SUFFIXES miniaudio
          PATHS ${PROJECT_SOURCE_DIR}/build-toolchains/miniaudio/usr/include)
if(NOT EXISTS ${EARSHOT_MINIAUDIO_INCLUDE_DIR}/miniaudio.h)
  message(STATUS "miniaudio.h was not found, so its tests and example are left out.")
  return()
endif()

set(implementation ${CMAKE_CURRENT_BINARY_DIR}/miniaudio.c)
file(CONFIGURE OUTPUT ${implementation}
     CONTENT "#define MINIAUDIO_IMPLEMENTATION\n#include <miniaudio.h>\n")
add_library(earshot_miniaudio_code STATIC EXCLUDE_FROM_ALL ${implementation})
# With no compile command, the linter does not see it.
set_target_properties(earshot_miniaudio_code PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
earshot_optimise_less(earshot_miniaudio_code -O0)
target_include_directories(earshot_miniaudio_code SYSTEM PUBLIC ${EARSHOT_MINIAUDIO_INCLUDE_DIR})
target_compile_definitions(earshot_miniaudio_code PUBLIC MA_NO_ENCODING MA_NO_FLAC MA_NO_MP3
                           MA_NO_GENERATION MA_NO_AVX2 MA_NO_NEON)
target_link_libraries(earshot_miniaudio_code PUBLIC Threads::Threads ${CMAKE_DL_LIBS}
                      $<$<BOOL:${UNIX}>:m>)
