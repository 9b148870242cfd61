# The language level and warnings that all of our own C++ targets share.
function(earshot_strict target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /permissive- /bigobj
                           $<$<BOOL:${EARSHOT_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                           -Wno-sign-conversion $<$<BOOL:${EARSHOT_WERROR}>:-Werror>)
  endif()
  if(CMAKE_UNITY_BUILD)
    # GCC takes each source of a unity file for a header, whose private types could clash.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()

# For code that is not worth the time that a release build takes to compile it.
function(earshot_optimise_less target flag)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${flag}>)
  endif()
endfunction()

# A GoogleTest program made of every source in tests/NAME, linked to the given libraries. Its
# sources are the object library test_NAME_code.
function(earshot_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  set(code test_${name}_code)
  add_library(${code} OBJECT EXCLUDE_FROM_ALL ${sources})
  earshot_strict(${code})
  # Tests spend their time in the library, and compile in half the time unoptimised.
  target_compile_options(${code} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
  target_include_directories(${code} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${code} PUBLIC ${ARGN} GTest::gtest_main)
  earshot_test_program(test_${name} ${code})
endfunction()

# Further arguments go to gtest_discover_tests.
function(earshot_test_program program code)
  add_executable(${program} EXCLUDE_FROM_ALL)
  target_link_libraries(${program} PRIVATE ${code})
  add_dependencies(tests ${program})
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 ${ARGN})
endfunction()

# The same for a test of the library that casts rays. Beside Embree, it runs on the portable ray
# tracer too, under the names Portable.*.
function(earshot_ray_test name)
  earshot_test(${name} earshot ${ARGN})
  if(EARSHOT_EMBREE)
    earshot_test_program(test_${name}_portable test_${name}_code TEST_PREFIX Portable.)
    target_link_libraries(test_${name}_portable PRIVATE earshot_portable_tracer)
  endif()
endfunction()
