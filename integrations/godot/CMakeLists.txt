# The native part of the Godot add-on. scripts/godot/common.sh has Godot write the header.
find_path(EARSHOT_GODOT_INCLUDE gdextension_interface.h NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "The folder of the header that `godot --dump-gdextension-interface` writes")
if(NOT EARSHOT_GODOT_INCLUDE)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
add_library(earshot_godot MODULE EXCLUDE_FROM_ALL ${sources})
earshot_strict(earshot_godot)
target_include_directories(earshot_godot PRIVATE native)
target_include_directories(earshot_godot SYSTEM PRIVATE ${EARSHOT_GODOT_INCLUDE})
target_link_libraries(earshot_godot PRIVATE earshot)
set_target_properties(earshot_godot PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# It holds its own C++ runtime, so that a game ships one file.
if(MINGW)
  target_link_options(earshot_godot PRIVATE -static -s)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(earshot_godot PRIVATE -static-libstdc++ -static-libgcc $<$<CONFIG:Release>:-s>
                      LINKER:--gc-sections LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()
