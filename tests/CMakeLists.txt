# A cross build has no GoogleTest of its own, but Debian's package has the source too.
if(CMAKE_CROSSCOMPILING)
  set(EARSHOT_GTEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's source, for cross builds")
  set(BUILD_GMOCK OFF CACHE BOOL "")
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(${EARSHOT_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL)
  target_compile_options(gtest PRIVATE -O0)
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

# Test programs are built by this target alone, so that a plain build is quick.
add_custom_target(tests)

earshot_test(middleware earshot)

earshot_test(acoustics earshot earshot_internal)
earshot_ray_test(geometry earshot_internal)
earshot_ray_test(paths earshot_internal)
target_sources(test_paths_code PRIVATE geometry/stage.cpp)
earshot_ray_test(reflections earshot_internal)
target_sources(test_reflections_code PRIVATE geometry/stage.cpp paths/site.cpp paths/game.cpp
               paths/continuity.cpp)
earshot_test(render earshot earshot_internal)
if(EARSHOT_SOFA)
  target_compile_definitions(test_render_code PRIVATE EARSHOT_DEFAULT_SOFA="${EARSHOT_DEFAULT_SOFA}")
endif()
earshot_ray_test(world)
# For api/watch.h alone.
target_include_directories(test_world_code PRIVATE ${PROJECT_SOURCE_DIR}/src)
earshot_ray_test(stress earshot_glm)
# Its long run spends much of its time in the checks.
target_compile_options(test_stress_code PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
add_subdirectory(arena)
add_subdirectory(compat)
add_subdirectory(fuzz)

if(NOT CMAKE_CROSSCOMPILING)
  find_package(OpenAL REQUIRED)
  earshot_test(openal earshot earshot::openal ${OPENAL_LIBRARY})
endif()
if(TARGET earshot_miniaudio_code)
  earshot_test(miniaudio earshot earshot::miniaudio earshot_miniaudio_code)
endif()

# CI builds these against each package. They are here as well so that they are linted.
add_library(test_package OBJECT EXCLUDE_FROM_ALL package/game.c package/reload.c)
set_target_properties(test_package PROPERTIES UNITY_BUILD OFF)
target_link_libraries(test_package PRIVATE earshot)

if(EARSHOT_TOOLS)
  find_package(draco REQUIRED)
  find_package(meshoptimizer REQUIRED)
  earshot_test(scene earshot_scene_model earshot_scene draco::draco meshoptimizer::meshoptimizer)
  add_dependencies(test_scene earshot_cli)
  target_compile_definitions(test_scene_code PRIVATE EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             EARSHOT_TOOL="$<TARGET_FILE:earshot_cli>")

  # The scene library's objects, since the shared one would bring a second copy of Earshot.
  target_sources(test_stress_code PRIVATE scene/support.cpp)
  target_link_libraries(test_stress_code PUBLIC $<TARGET_OBJECTS:earshot_scene> earshot_scene_tools)
  add_dependencies(test_stress_code earshot_scene)
  target_compile_definitions(test_stress_code PRIVATE WITH_SCENE_LIBRARY
                             EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

  find_package(pugixml REQUIRED)
  earshot_test(picture earshot_picture pugixml::pugixml)

  find_package(PkgConfig REQUIRED)
  pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
  earshot_test(audio earshot_audio PkgConfig::sndfile)
  target_sources(test_audio_code PRIVATE scene/support.cpp)
  target_compile_definitions(test_audio_code PRIVATE EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
