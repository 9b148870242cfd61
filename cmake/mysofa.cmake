# earshot::mysofa. Most systems' libmysofa comes with no CMake package.
if(NOT TARGET earshot::mysofa)
  find_path(MYSOFA_INCLUDE_DIR mysofa.h REQUIRED)
  find_library(MYSOFA_LIBRARY mysofa REQUIRED)
  add_library(earshot::mysofa UNKNOWN IMPORTED GLOBAL)
  set_target_properties(earshot::mysofa PROPERTIES IMPORTED_LOCATION ${MYSOFA_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${MYSOFA_INCLUDE_DIR})
  if(MYSOFA_LIBRARY MATCHES "\\.(a|lib)$")
    find_package(ZLIB REQUIRED)
    target_link_libraries(earshot::mysofa INTERFACE ${ZLIB_LIBRARIES})
  endif()

  # The head that libmysofa ships, which the tools use unless they are given another.
  find_file(EARSHOT_DEFAULT_SOFA default.sofa HINTS ${MYSOFA_INCLUDE_DIR}/..
            PATH_SUFFIXES share/libmysofa)
endif()
