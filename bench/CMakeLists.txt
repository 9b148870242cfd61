find_package(OpenAL REQUIRED)

add_executable(bench_voices voices/main.cpp voices/earshot_load.cpp voices/openal_load.cpp)
earshot_strict(bench_voices)
target_include_directories(bench_voices PRIVATE ${OPENAL_INCLUDE_DIR})
target_link_libraries(bench_voices PRIVATE earshot ${OPENAL_LIBRARY})
target_compile_definitions(bench_voices PRIVATE EARSHOT_DEFAULT_SOFA="${EARSHOT_DEFAULT_SOFA}")
