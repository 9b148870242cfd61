find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET GLOBAL cairo-ft cairo-png cairo-svg fontconfig)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)

# Maps and plots, and what the viewer shares with them, for the tools alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(earshot_picture STATIC ${sources})
earshot_strict(earshot_picture)
target_include_directories(earshot_picture SYSTEM PUBLIC ${STB_INCLUDE_DIR})
target_link_libraries(earshot_picture PUBLIC earshot_scene_tools glm::glm fmt::fmt
                      PkgConfig::cairo PRIVATE pugixml::pugixml)
earshot_optimise_less(earshot_picture -O1)
set_source_files_properties(stb.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
