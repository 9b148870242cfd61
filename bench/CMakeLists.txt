find_package(OpenAL REQUIRED)

add_library(bench_table STATIC table.cpp)
earshot_strict(bench_table)
target_include_directories(bench_table PUBLIC .)

add_executable(bench_voices voices/main.cpp voices/earshot_load.cpp voices/openal_load.cpp)
earshot_strict(bench_voices)
target_include_directories(bench_voices PRIVATE ${OPENAL_INCLUDE_DIR})
target_link_libraries(bench_voices PRIVATE bench_table earshot ${OPENAL_LIBRARY})

if(NOT EARSHOT_TOOLS)
  message(FATAL_ERROR "The benchmarks read scenes, so EARSHOT_BENCH needs EARSHOT_TOOLS.")
endif()
find_package(embree REQUIRED)
find_package(glm REQUIRED)

# The office and the raw ray, which are the yardstick of the world's tables and of the loads.
set(office world/game.cpp world/measures.cpp world/office.cpp world/raw_rays.cpp world/storey.cpp
           world/workload.cpp)
list(TRANSFORM office PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_library(bench_office STATIC ${office})
earshot_strict(bench_office)
target_link_libraries(bench_office PUBLIC bench_table earshot_scene_tools embree glm::glm)
target_compile_definitions(bench_office PRIVATE EARSHOT_EMBREE_MAJOR=${embree_VERSION_MAJOR})

file(GLOB sources CONFIGURE_DEPENDS loads/*.cpp)
add_executable(bench_loads ${sources})
earshot_strict(bench_loads)
target_link_libraries(bench_loads PRIVATE bench_office)

add_executable(bench_routes routes/floors.cpp routes/main.cpp)
earshot_strict(bench_routes)
target_link_libraries(bench_routes PRIVATE bench_office)

file(GLOB sources CONFIGURE_DEPENDS world/*.cpp)
list(REMOVE_ITEM sources ${office})
add_executable(bench_world ${sources})
earshot_strict(bench_world)
target_link_libraries(bench_world PRIVATE bench_office)
set_target_properties(bench_office bench_loads bench_routes bench_world PROPERTIES UNITY_BUILD ON
                      UNITY_BUILD_BATCH_SIZE 0)

# It links what a game does, which may be the shared library, so it has its own copy of the office.
add_executable(bench_record record/main.cpp world/game.cpp world/office.cpp world/raw_rays.cpp
                            world/storey.cpp world/workload.cpp)
earshot_strict(bench_record)
target_link_libraries(bench_record PRIVATE bench_table earshot_scene_model earshot_scene embree
                      glm::glm)
target_compile_definitions(bench_record PRIVATE EARSHOT_EMBREE_MAJOR=${embree_VERSION_MAJOR})
set_target_properties(bench_record PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# The same program on each ray tracer.
foreach(program bench_update bench_update_portable)
  add_executable(${program} update/main.cpp)
  earshot_strict(${program})
  target_link_libraries(${program} PRIVATE bench_office)
endforeach()
target_link_libraries(bench_update_portable PRIVATE earshot_portable_tracer)

set(EARSHOT_STEAM_AUDIO "" CACHE PATH "An installed Steam Audio SDK, to measure beside Earshot")
if(EARSHOT_STEAM_AUDIO)
  find_path(phonon_include phonon.h PATHS ${EARSHOT_STEAM_AUDIO} PATH_SUFFIXES include
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_library(phonon_library phonon PATHS ${EARSHOT_STEAM_AUDIO}
               PATH_SUFFIXES lib lib/linux-x64 lib/osx NO_DEFAULT_PATH NO_CACHE REQUIRED)
  target_sources(bench_world PRIVATE steam_audio/steam_audio.cpp)
  target_include_directories(bench_world SYSTEM PRIVATE ${phonon_include})
  target_link_libraries(bench_world PRIVATE ${phonon_library})
  target_compile_definitions(bench_world PRIVATE EARSHOT_WITH_STEAM_AUDIO)
endif()
