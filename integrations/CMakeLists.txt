# The OpenAL adapter is one header. A game links it beside Earshot and its own OpenAL.
add_library(earshot_openal INTERFACE)
add_library(earshot::openal ALIAS earshot_openal)
target_include_directories(earshot_openal INTERFACE openal/include)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(web)
endif()
