cmake_minimum_required(VERSION 3.22)
project(earshot VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Sound propagation for games: occlusion, diffraction and routes with no bake")

option(EARSHOT_TOOLS "Build the earshot tool and the scene library" ${PROJECT_IS_TOP_LEVEL})
option(EARSHOT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(EARSHOT_BENCH "Build the benchmarks" OFF)
option(EARSHOT_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/targets.cmake)
add_subdirectory(src)
if(EARSHOT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
