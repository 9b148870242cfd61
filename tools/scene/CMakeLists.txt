find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(glm REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc data)
find_package(jsoncpp REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(pugixml REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(uriparser REQUIRED)
find_package(TinyGLTF QUIET)

# The C++ model, readers, writer and player, for the tools alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(earshot_scene_model STATIC ${sources})
earshot_strict(earshot_scene_model)
target_include_directories(earshot_scene_model PUBLIC ${PROJECT_SOURCE_DIR}/include ..)
target_link_libraries(earshot_scene_model PRIVATE assimp::assimp draco::draco glm::glm
                      JsonCpp::JsonCpp meshoptimizer::meshoptimizer pugixml::pugixml
                      ICU::uc ICU::data tinyobjloader::tinyobjloader_double uriparser::uriparser)
if(TARGET TinyGLTF::TinyGLTF)
  target_link_libraries(earshot_scene_model PRIVATE TinyGLTF::TinyGLTF)
else()
  # vcpkg has only its header, which holds the code too.
  find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
  target_include_directories(earshot_scene_model SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
  target_compile_definitions(earshot_scene_model PRIVATE TINYGLTF_IMPLEMENTATION NOMINMAX
                             TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
endif()
set_target_properties(earshot_scene_model PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# Loading spends its time in the libraries, and this compiles in half the time.
earshot_optimise_less(earshot_scene_model -O1)

# What a tool links. The model leaves the choice of the static or shared library to its user.
add_library(earshot_scene_tools INTERFACE)
target_link_libraries(earshot_scene_tools INTERFACE earshot_scene_model earshot)

# What a game links: include/earshot/scene.h. Shared, it brings the shared earshot with it, and a
# user needs none of the readers' development files.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
if(EARSHOT_SHARED)
  add_library(earshot_scene SHARED ${sources})
  target_link_libraries(earshot_scene PRIVATE earshot_scene_model glm::glm PUBLIC earshot_shared)
  set_target_properties(earshot_scene PROPERTIES EXPORT_NAME scene INSTALL_RPATH $ORIGIN
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  target_compile_definitions(earshot_scene PRIVATE EARSHOT_BUILDING_SHARED)
  if(NOT APPLE AND NOT WIN32)
    target_link_options(earshot_scene PRIVATE
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  endif()
else()
  add_library(earshot_scene STATIC ${sources})
  target_link_libraries(earshot_scene PRIVATE earshot_scene_tools glm::glm PUBLIC earshot)
endif()
add_library(earshot::scene ALIAS earshot_scene)
earshot_strict(earshot_scene)
# For api/watch.h alone.
target_include_directories(earshot_scene PRIVATE ${PROJECT_SOURCE_DIR}/src)
# The recorder runs inside a game's calls, so it needs inlining.
earshot_optimise_less(earshot_scene -O2)
