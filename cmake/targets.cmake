# The language level and warnings that all of our own C++ targets share.
function(earshot_strict target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${EARSHOT_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                           -Wno-sign-conversion $<$<BOOL:${EARSHOT_WERROR}>:-Werror>)
  endif()
  if(CMAKE_UNITY_BUILD)
    # GCC takes each source of a unity file for a header, whose private types could clash.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()

# A GoogleTest program made of every source in tests/NAME, linked to the given libraries.
function(earshot_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${name} EXCLUDE_FROM_ALL ${sources})
  add_dependencies(tests test_${name})
  earshot_strict(test_${name})
  # Tests spend their time in the library, and compile in half the time unoptimised.
  target_compile_options(test_${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${ARGN} GTest::gtest_main)
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST)
endfunction()
