find_package(GTest REQUIRED)
include(GoogleTest)

# Test programs are built by this target alone, so that a plain build is quick.
add_custom_target(tests)

earshot_test(middleware earshot)

earshot_test(acoustics earshot earshot_internal)
earshot_test(geometry earshot earshot_internal)
earshot_test(paths earshot earshot_internal)
target_sources(test_paths PRIVATE geometry/stage.cpp)
earshot_test(reflections earshot earshot_internal)
target_sources(test_reflections PRIVATE geometry/stage.cpp paths/site.cpp paths/game.cpp)
find_package(hwy REQUIRED)
earshot_test(render earshot hwy::hwy)
if(EARSHOT_SOFA)
  target_compile_definitions(test_render PRIVATE EARSHOT_DEFAULT_SOFA="${EARSHOT_DEFAULT_SOFA}")
endif()
earshot_test(world earshot)
earshot_test(stress earshot)
add_subdirectory(compat)
add_subdirectory(fuzz)

find_package(OpenAL REQUIRED)
earshot_test(openal earshot earshot::openal ${OPENAL_LIBRARY})

# CI builds these against each package. They are here as well so that they are linted.
add_library(test_package OBJECT EXCLUDE_FROM_ALL package/game.c package/reload.c)
set_target_properties(test_package PROPERTIES UNITY_BUILD OFF)
target_link_libraries(test_package PRIVATE earshot)

if(EARSHOT_TOOLS)
  find_package(draco REQUIRED)
  find_package(meshoptimizer REQUIRED)
  earshot_test(scene earshot_scene_model earshot_scene draco::draco meshoptimizer::meshoptimizer)
  add_dependencies(test_scene earshot_cli)
  target_compile_definitions(test_scene PRIVATE EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             EARSHOT_TOOL="$<TARGET_FILE:earshot_cli>")

  find_package(pugixml REQUIRED)
  earshot_test(picture earshot_picture pugixml::pugixml)

  earshot_test(audio earshot_audio)
  target_sources(test_audio PRIVATE scene/support.cpp)
  target_compile_definitions(test_audio PRIVATE EARSHOT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
