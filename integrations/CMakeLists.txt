# The OpenAL adapter is one header. A game links it beside Earshot and its own OpenAL.
add_library(earshot_openal INTERFACE)
add_library(earshot::openal ALIAS earshot_openal)
target_include_directories(earshot_openal INTERFACE openal/include)

# So is the miniaudio node. A game brings its own miniaudio.
add_library(earshot_miniaudio INTERFACE)
add_library(earshot::miniaudio ALIAS earshot_miniaudio)
target_include_directories(earshot_miniaudio INTERFACE miniaudio/include)
if((EARSHOT_TESTS OR EARSHOT_EXAMPLES) AND NOT CMAKE_CROSSCOMPILING)
  include(${PROJECT_SOURCE_DIR}/cmake/miniaudio.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(godot)
  add_subdirectory(web)
endif()
