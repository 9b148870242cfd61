find_package(Threads REQUIRED)

add_executable(first_occlusion first_occlusion.cpp)
earshot_strict(first_occlusion)
target_link_libraries(first_occlusion PRIVATE earshot::earshot)

file(GLOB sources CONFIGURE_DEPENDS dungeon/*.cpp)
add_executable(dungeon ${sources})
earshot_strict(dungeon)
target_link_libraries(dungeon PRIVATE earshot::earshot Threads::Threads)

if(EARSHOT_TESTS)
  add_test(NAME Examples.Dungeon COMMAND dungeon 3)
  add_test(NAME Examples.FirstOcclusion COMMAND first_occlusion)
  set_tests_properties(Examples.FirstOcclusion PROPERTIES PASS_REGULAR_EXPRESSION "occlusion 0\\.[1-9]")
endif()
