# One object library a folder. A folder includes only those before it.
set(folders base acoustics geometry voxels occlusion paths reflections world render api)

add_library(earshot_internal INTERFACE)
target_include_directories(earshot_internal INTERFACE ${PROJECT_SOURCE_DIR}/include .)
target_link_libraries(earshot_internal INTERFACE earshot_glm earshot_hwy Threads::Threads)

if(EMSCRIPTEN)
  target_compile_options(earshot_internal INTERFACE -msimd128 -fwasm-exceptions)
  # In a build for size, this gains a twentieth in speed for a fiftieth in size.
  target_compile_definitions(earshot_internal INTERFACE GLM_FORCE_INLINE)
endif()

# The object library earshot_NAME, of the given sources.
function(earshot_part name)
  add_library(earshot_${name} OBJECT ${ARGN})
  earshot_strict(earshot_${name})
  target_link_libraries(earshot_${name} PRIVATE earshot_internal)
  if(NOT MSVC)
    # Without the first two the band loops do not vectorise. The third keeps a compiler from fusing
    # a product with a sum, which would round differently on ARM64 than elsewhere.
    target_compile_options(earshot_${name} PRIVATE
                           -fno-math-errno -fno-trapping-math -ffp-contract=off)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC for Windows does not align the stack for AVX (its bug 54412).
    target_compile_options(earshot_${name} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  set_target_properties(earshot_${name} PROPERTIES CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON)
  # In WebAssembly it would cost size and speed, and nothing is linked at run time.
  if(NOT EMSCRIPTEN)
    set_target_properties(earshot_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

add_library(earshot STATIC)
target_include_directories(earshot PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(earshot PRIVATE Threads::Threads)
target_link_options(earshot INTERFACE $<$<PLATFORM_ID:Emscripten>:-fwasm-exceptions>)

foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/bvh/(embree|portable)/[a-z_]+\\.cpp$")
  if(NOT EARSHOT_SOFA)
    list(FILTER sources EXCLUDE REGEX "/sofa[a-z_]*\\.cpp$")
  endif()
  earshot_part(${folder} ${sources})
  target_sources(earshot PRIVATE $<TARGET_OBJECTS:earshot_${folder}>)
endforeach()
target_compile_definitions(earshot_api PRIVATE EARSHOT_VERSION="${PROJECT_VERSION}")
if(EARSHOT_SOFA)
  target_link_libraries(earshot_render PRIVATE earshot::mysofa)
  target_compile_definitions(earshot_render PRIVATE EARSHOT_WITH_SOFA)
  target_link_libraries(earshot PRIVATE earshot::mysofa)
endif()

# The two ray tracers define the same functions. A program that links earshot_portable_tracer
# beside the static library gets that one, whichever the library holds.
file(GLOB sources CONFIGURE_DEPENDS geometry/bvh/portable/*.cpp)
earshot_part(portable_tracer ${sources})
if(EARSHOT_EMBREE)
  file(GLOB sources CONFIGURE_DEPENDS geometry/bvh/embree/*.cpp)
  earshot_part(embree_tracer ${sources})
  target_link_libraries(earshot_embree_tracer PRIVATE embree)
  target_compile_definitions(earshot_embree_tracer PRIVATE
                             EARSHOT_EMBREE_MAJOR=${embree_VERSION_MAJOR})
  target_sources(earshot PRIVATE $<TARGET_OBJECTS:earshot_embree_tracer>)
  target_link_libraries(earshot PRIVATE embree)
  set_target_properties(earshot_portable_tracer PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  target_sources(earshot PRIVATE $<TARGET_OBJECTS:earshot_portable_tracer>)
endif()

set(kernels geometry/bvh/portable/traversal.cpp reflections/field/link_sums.cpp
            render/filter_kernels.cpp render/kernels.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(EMSCRIPTEN)
  # These few loops are worth their size, however small the rest is built.
  set_source_files_properties(${kernels} base/bands.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/libraries.cmake)
