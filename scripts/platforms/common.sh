# shellcheck shell=bash
# What the script of each platform starts with. Each builds in build-PLATFORM, and passes its own
# arguments on to CMake.
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# build_library PLATFORM [CMAKE OPTION...] builds it as a game ships it, with nothing else to link.
build_library() {
  local folder=build-$1
  shift
  need_packages cmake ninja-build libglm-dev libhwy-dev
  configure "$folder" -DEARSHOT_TOOLS=OFF -DEARSHOT_EXAMPLES=OFF -DEARSHOT_EMBREE=OFF \
    -DEARSHOT_SOFA=OFF "$@"
  cmake --build "$folder"
}

build_for_linux() {
  need_packages g++
  build_library linux -DEARSHOT_TESTS=OFF "$@"
}

build_for_windows() {
  need_packages g++-mingw-w64-x86-64-posix wine wine64 googletest
  export WINEPREFIX=$PWD/build-toolchains/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  if [[ ! -f $WINEPREFIX/system.reg ]]; then
    mkdir -p "$WINEPREFIX"
    wineboot --init 2>/dev/null
  fi
  build_library windows --toolchain "$PWD/cmake/toolchains/windows.cmake" "$@"
}

# Builds the npm package into integrations/web/dist, and leaves Node.js and npm on the PATH.
build_for_web() {
  # Debian's Emscripten is too old, and this one needs a Binaryen that conda-forge does not pair
  # with it.
  need_conda emscripten emscripten=4.0.9 'nodejs>=22.18'
  need_conda binaryen binaryen=121
  local prefix=$PWD/build-toolchains/emscripten
  local emscripten=$prefix/lib/emscripten-4.0.9
  # Its own bin folder would also put another linker and another Python before the system's.
  mkdir -p "$prefix/node-only"
  ln -sf -t "$prefix/node-only" ../bin/node ../bin/npm ../bin/npx
  export PATH=$prefix/node-only:$emscripten:$PATH EMSDK_PYTHON=$prefix/bin/python3 \
    EM_BINARYEN_ROOT=$PWD/build-toolchains/binaryen

  # For size: -O3 makes the package half as large again, and an update only a seventh faster.
  build_library web --toolchain "$emscripten/cmake/Modules/Platform/Emscripten.cmake" \
    -DEARSHOT_SHARED=OFF -DEARSHOT_TESTS=OFF -DEARSHOT_INSTALL=OFF \
    -DCMAKE_CXX_FLAGS_RELEASE='-Oz -DNDEBUG' -DCMAKE_EXE_LINKER_FLAGS_RELEASE=-Oz "$@"
  (
    cd integrations/web
    if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
      announce "npm into integrations/web/node_modules" \
        "$(node -p 'Object.keys(require("./package.json").devDependencies).join(" ")')"
      npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    fi
    npm run --silent prepack
  )
}

# run_tests PLATFORM EMULATOR... runs the library's tests and the frozen client. Each program is
# started once, and not once a test, since an emulator is slow to start.
run_tests() {
  local folder=build-$1 program
  shift
  cmake --build "$folder" --target tests
  find "$folder/bin" -name 'test_*' ! -name 'test_compat_*' -print0 | xargs -0 ls -S |
    xargs -P "$CMAKE_BUILD_PARALLEL_LEVEL" -I {} "$@" {} --gtest_brief=1
  for program in "$folder"/bin/test_compat_*; do
    "$@" "$program" tests/compat/scene_v1.json "$folder/dump.json"
  done
}

# run_walk PLATFORM PROGRAM [EMULATOR...] leaves the levels of the walk that every platform must
# hear alike in build-PLATFORM/walk.txt, for tests/platforms/compare.py.
run_walk() {
  local folder=build-$1 program=$2
  shift 2
  cmake --build "$folder" --target platform_walk
  "$@" "$folder/bin/$program" >"$folder/walk.txt"
}

# require_only WHAT FOUND ALLOWED... fails if a line of FOUND matches none of the patterns.
require_only() {
  local what=$1 found=$2
  shift 2
  echo "$what:" "${found//$'\n'/ }"
  if [[ -z $found ]] || grep -vxE "$(IFS='|' && echo "$*")" <<<"$found"; then
    echo "$what must be only: $*" >&2
    return 1
  fi
}
