find_package(Threads REQUIRED)
if(NOT TARGET glm::glm) # a game that fetches us may bring its own
  find_package(glm REQUIRED)
endif()
find_package(embree REQUIRED)
find_package(hwy REQUIRED)
if(EARSHOT_SOFA)
  include(${PROJECT_SOURCE_DIR}/cmake/mysofa.cmake)
  set(sofa_library earshot::mysofa)
endif()

# One object library a folder. A folder includes only those before it.
set(folders base acoustics geometry voxels occlusion paths reflections world render api)

add_library(earshot_internal INTERFACE)
target_include_directories(earshot_internal INTERFACE ${PROJECT_SOURCE_DIR}/include .)
target_link_libraries(earshot_internal INTERFACE glm::glm embree Threads::Threads)

add_library(earshot STATIC)
target_include_directories(earshot PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(earshot PRIVATE embree hwy::hwy ${sofa_library} Threads::Threads)

foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT EARSHOT_SOFA)
    list(FILTER sources EXCLUDE REGEX "/sofa[a-z_]*\\.cpp$")
  endif()
  if(NOT sources)
    continue()
  endif()
  add_library(earshot_${folder} OBJECT ${sources})
  earshot_strict(earshot_${folder})
  target_link_libraries(earshot_${folder} PRIVATE earshot_internal)
  target_compile_definitions(earshot_${folder} PRIVATE EARSHOT_VERSION="${PROJECT_VERSION}"
                             EARSHOT_EMBREE_MAJOR=${embree_VERSION_MAJOR})
  # Without these the band loops do not vectorise. Neither changes a result.
  target_compile_options(earshot_${folder} PRIVATE
                         "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-math-errno;-fno-trapping-math>")
  set_target_properties(earshot_${folder} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_sources(earshot PRIVATE $<TARGET_OBJECTS:earshot_${folder}>)
endforeach()

target_link_libraries(earshot_render PRIVATE hwy::hwy ${sofa_library})
target_compile_definitions(earshot_render PRIVATE $<$<BOOL:${EARSHOT_SOFA}>:EARSHOT_WITH_SOFA>)
target_link_libraries(earshot_reflections PRIVATE hwy::hwy)
set_source_files_properties(render/kernels.cpp render/filter_kernels.cpp
                            reflections/field/link_sums.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include(${PROJECT_SOURCE_DIR}/cmake/libraries.cmake)
