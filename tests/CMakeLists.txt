find_package(GTest REQUIRED)
include(GoogleTest)

# Test programs are built by this target alone, so that a plain build is quick.
add_custom_target(tests)

earshot_test(middleware earshot)

earshot_test(acoustics earshot earshot_internal)
earshot_test(geometry earshot earshot_internal)
earshot_test(routes earshot earshot_internal)
earshot_test(world earshot)
