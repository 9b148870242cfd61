# The names that a game links: earshot::static, earshot::shared, and earshot::earshot for whichever
# of the two BUILD_SHARED_LIBS asks for. Both libraries are made of the same objects.
add_library(earshot::static ALIAS earshot)
set_target_properties(earshot PROPERTIES EXPORT_NAME static)

if(EARSHOT_SHARED)
  get_target_property(objects earshot SOURCES)
  get_target_property(dependencies earshot LINK_LIBRARIES)
  add_library(earshot_shared SHARED ${objects} dll_main.cpp)
  add_library(earshot::shared ALIAS earshot_shared)
  target_include_directories(earshot_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(earshot_shared PRIVATE ${dependencies})
  set_target_properties(earshot_shared PROPERTIES OUTPUT_NAME earshot EXPORT_NAME shared
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(WIN32)
    target_compile_definitions(earshot_api PRIVATE EARSHOT_BUILDING_SHARED)
    # The DLL's import library is earshot.lib.
    set_target_properties(earshot PROPERTIES OUTPUT_NAME earshot_static)
    set_target_properties(earshot_shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
    if(MINGW)
      # The DLL holds MinGW's runtime, so that a game ships one file.
      target_link_options(earshot_shared PRIVATE -static)
    endif()
  elseif(APPLE)
    target_link_options(earshot_shared PRIVATE LINKER:-dead_strip)
  else()
    # Hidden visibility alone would still export the standard library's templates.
    set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
    target_link_options(earshot_shared PRIVATE LINKER:--version-script=${exports})
    if(EARSHOT_EMBREE)
      # Embree's thread pool can outlive the last world, so a host that unloaded us would crash.
      target_link_options(earshot_shared PRIVATE LINKER:-z,nodelete)
    endif()
    set_target_properties(earshot_shared PROPERTIES LINK_DEPENDS ${exports})
  endif()
endif()

if(EARSHOT_SHARED AND BUILD_SHARED_LIBS)
  add_library(earshot::earshot ALIAS earshot_shared)
else()
  add_library(earshot::earshot ALIAS earshot)
endif()

# A project that is all C links with the C compiler, which leaves the C++ runtime out.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
foreach(library IN LISTS runtime)
  target_link_libraries(earshot INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()

# For cmake/install.cmake.
set(EARSHOT_CXX_RUNTIME ${runtime} PARENT_SCOPE)
