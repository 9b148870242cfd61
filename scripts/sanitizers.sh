# shellcheck shell=bash
# The builds under sanitizers, for CI, the fuzzers and the long tests.

export LSAN_OPTIONS=suppressions=$PWD/tests/known_leaks.txt:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1

# build_sanitized TARGET... builds the targets in build-asan, under AddressSanitizer and
# UndefinedBehaviorSanitizer. The tests and the fuzzers share it. It is also the one build with
# Embree 4, which comes from conda-forge unless EMBREE4 names the folder of an installed one.
build_sanitized() {
  need_build_packages
  need_packages clang libclang-rt-dev llvm
  [[ -n ${EMBREE4:-} ]] || need_conda embree 'embree=4'
  local embree=${EMBREE4:-$PWD/build-toolchains/embree}
  local flags='-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all'
  # conda-forge's Embree needs the newer C++ runtime beside it, which is found only at run time.
  CC=clang CXX=clang++ configure build-asan -DCMAKE_BUILD_TYPE=None -DEARSHOT_WERROR=ON \
    -DEARSHOT_FUZZ=ON -DEARSHOT_TOOLS=ON -DEARSHOT_VIEWER=OFF -DEARSHOT_EXAMPLES=OFF \
    -DEARSHOT_SHARED=OFF -DEARSHOT_INSTALL=OFF -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_C_FLAGS="$flags" \
    -DCMAKE_SKIP_RPATH=ON -DCMAKE_EXE_LINKER_FLAGS="-Wl,--allow-shlib-undefined,-rpath,$embree/lib" \
    -Dembree_DIR="$(echo "$embree"/lib/cmake/embree-4*)" >/dev/null
  cmake --build build-asan --target "$@"
}

# build_thread_sanitized TARGET... builds the targets in build-tsan, under ThreadSanitizer. It uses
# the portable ray tracer, since ThreadSanitizer cannot see inside Embree.
build_thread_sanitized() {
  need_build_packages
  need_packages clang libclang-rt-dev llvm
  local flags='-O1 -gline-tables-only -fsanitize=thread'
  CC=clang CXX=clang++ configure build-tsan -DCMAKE_BUILD_TYPE=None -DEARSHOT_WERROR=ON \
    -DEARSHOT_EMBREE=OFF -DEARSHOT_TOOLS=OFF -DEARSHOT_EXAMPLES=OFF -DEARSHOT_SHARED=OFF \
    -DEARSHOT_INSTALL=OFF -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_C_FLAGS="$flags" >/dev/null
  cmake --build build-tsan --target "$@"
}

test_files=$PWD/build-asan/fuzz/test-files

# Runs the tests of the file readers, which leave the small files that they write in $test_files.
# It does nothing if that folder is newer than the tests.
collect_seeds() {
  local bin=build-asan/bin
  [[ $test_files -nt $bin/test_scene && $test_files -nt $bin/test_audio ]] && return
  rm -rf "$test_files" "$test_files.new"
  mkdir -p "$test_files.new"
  local readers='*Fbx*:Gltf.*:MeshFile.*:MeshParts.*:Obj.*:Stl.*:SurfaceTypes.*:SoundFiles.*' suite
  for suite in scene audio; do
    EARSHOT_FUZZ_SEEDS=$test_files.new without_aslr $bin/test_$suite --gtest_brief=1 \
      --gtest_filter="$readers"
  done
  mv "$test_files.new" "$test_files"
}
