# earshot-view, which `earshot view` hands over to. It is left out where its libraries are missing.
option(EARSHOT_VIEWER "Build the viewer, if SDL2, OpenGL and Dear ImGui are installed" ON)
if(NOT EARSHOT_VIEWER)
  return()
endif()

set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
find_package(PkgConfig REQUIRED)
pkg_check_modules(viewer_libraries QUIET IMPORTED_TARGET sdl2 imgui)
find_path(IMGUI_BACKENDS_DIR imgui_impl_opengl2.cpp
          PATHS /usr/share/doc/libimgui-dev/examples/backends DOC "Dear ImGui's backends folder")
if(NOT OPENGL_FOUND OR NOT viewer_libraries_FOUND OR NOT IMGUI_BACKENDS_DIR)
  message(NOTICE "Building without the viewer, which needs SDL2, OpenGL and Dear ImGui.")
  return()
endif()

# Dear ImGui has renamed its SDL2 back end.
file(GLOB backends ${IMGUI_BACKENDS_DIR}/imgui_impl_sdl.cpp ${IMGUI_BACKENDS_DIR}/imgui_impl_sdl2.cpp)
add_library(imgui_backends STATIC ${backends} ${IMGUI_BACKENDS_DIR}/imgui_impl_opengl2.cpp)
list(TRANSFORM viewer_libraries_INCLUDE_DIRS APPEND /backends OUTPUT_VARIABLE backend_headers)
target_include_directories(imgui_backends SYSTEM PUBLIC ${backend_headers})
target_link_libraries(imgui_backends PUBLIC PkgConfig::viewer_libraries OpenGL::GL)
set_target_properties(imgui_backends PROPERTIES UNITY_BUILD OFF)

find_package(uriparser REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(earshot_viewer ${sources})
earshot_strict(earshot_viewer)
set_target_properties(earshot_viewer PROPERTIES OUTPUT_NAME earshot-view)
target_link_libraries(earshot_viewer PRIVATE earshot_audio earshot_picture imgui_backends
                      uriparser::uriparser)
target_compile_definitions(earshot_viewer PRIVATE GL_GLEXT_PROTOTYPES)
# It spends its time in the library and the driver.
earshot_optimise_less(earshot_viewer -Og)

if(EARSHOT_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS earshot_viewer)
endif()
