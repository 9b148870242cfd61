# macOS on Apple silicon, with Zig's compiler, which brings its own C and C++ libraries.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos.11.0)
set(CMAKE_CXX_COMPILER zig c++ -target aarch64-macos.11.0)
set(CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/no-sysroot)
include(${CMAKE_CURRENT_LIST_DIR}/target-only.cmake)
