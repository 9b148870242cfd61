find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(earshot_cli ${sources})
earshot_strict(earshot_cli)
set_target_properties(earshot_cli PROPERTIES OUTPUT_NAME earshot)
target_link_libraries(earshot_cli PRIVATE earshot_audio earshot_picture earshot_scene_tools CLI11::CLI11 Threads::Threads)
# CLI11 runs once, and takes three times as long to compile optimised.
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)

if(EARSHOT_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS earshot_cli)
endif()
