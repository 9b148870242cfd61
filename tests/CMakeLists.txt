find_package(GTest REQUIRED)
include(GoogleTest)

earshot_test(acoustics earshot earshot_internal)
earshot_test(geometry earshot earshot_internal)
earshot_test(routes earshot earshot_internal)
earshot_test(world earshot)
