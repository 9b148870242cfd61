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

if(TARGET earshot_miniaudio_code)
  add_executable(miniaudio_knocks miniaudio_knocks.cpp)
  earshot_strict(miniaudio_knocks)
  earshot_optimise_less(miniaudio_knocks -O0)
  target_link_libraries(miniaudio_knocks PRIVATE earshot::earshot earshot::miniaudio
                        earshot_miniaudio_code)
  if(EARSHOT_TESTS)
    add_test(NAME Examples.Miniaudio COMMAND miniaudio_knocks --no-device)
    # The knocks are straight ahead, and the way round the wall is on the left.
    set_tests_properties(Examples.Miniaudio PROPERTIES
                         PASS_REGULAR_EXPRESSION "^[1-9][0-9]?\\.[0-9] dB louder on the left")
  endif()
endif()
