# Walks through Quake 3 maps. scripts/arena gets the maps and runs it.
add_executable(arena_walk EXCLUDE_FROM_ALL bsp.cpp checks.cpp main.cpp meshes.cpp plan.cpp
               ray_test.cpp walk.cpp)
earshot_strict(arena_walk)
earshot_optimise_less(arena_walk -O1)
target_include_directories(arena_walk PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(arena_walk PRIVATE earshot earshot_glm)
