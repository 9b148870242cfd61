# shellcheck shell=bash
# What the script of each platform starts with. It builds in build-PLATFORM.
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# build_platform PLATFORM [CMAKE OPTION...] builds the library as a game ships it.
build_platform() {
  local folder=build-$1
  shift
  configure "$folder" -DEARSHOT_WERROR=ON -DEARSHOT_TOOLS=OFF -DEARSHOT_EXAMPLES=OFF \
    -DEARSHOT_EMBREE=OFF -DEARSHOT_SOFA=OFF "$@"
  cmake --build "$folder"
}

# run_tests PLATFORM [EMULATOR...] runs the library's tests and the frozen client. Each program is
# started once, since an emulator is slow to start. Then it leaves the levels of the walk that all
# platforms share in build-PLATFORM/walk.txt.
run_tests() {
  local folder=build-$1
  shift
  cmake --build "$folder" --target tests platform_walk
  find "$folder/bin" -name 'test_*' ! -name 'test_compat_*' -print0 | xargs -0 ls -S |
    xargs -P "$CMAKE_BUILD_PARALLEL_LEVEL" -I {} "$@" {} --gtest_brief=1
  local program
  for program in "$folder"/bin/test_compat_*; do
    "$@" "$program" tests/compat/scene_v1.json "$folder/dump.json"
  done
  "$@" "$folder"/bin/platform_walk* >"$folder/walk.txt"
}

# Puts Emscripten, Node.js and npm on the PATH. Debian's Emscripten is too old, and this one needs a
# Binaryen that conda-forge does not pair with it.
use_web_toolchain() {
  need_library_packages
  need_conda emscripten emscripten=4.0.9 'nodejs>=22.18'
  need_conda binaryen binaryen=121
  local prefix=$PWD/build-toolchains/emscripten
  emscripten=$prefix/lib/emscripten-4.0.9
  # Its own bin folder would also put another linker and another Python before the system's.
  mkdir -p "$prefix/node-only"
  ln -sf -t "$prefix/node-only" ../bin/node ../bin/npm ../bin/npx
  export PATH=$prefix/node-only:$emscripten:$PATH EMSDK_PYTHON=$prefix/bin/python3 \
    EM_LLVM_ROOT=$prefix/bin EM_BINARYEN_ROOT=$PWD/build-toolchains/binaryen
}
