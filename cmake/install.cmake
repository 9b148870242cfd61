# cmake --install, find_package(earshot), pkg-config and cpack.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/earshot)

# Each library has an export file of its own, so that a user needs only that one's dependencies.
function(earshot_install_library target part)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT earshot-${part} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT earshot-${part} NAMESPACE earshot:: DESTINATION ${package_folder})
  endif()
endfunction()

earshot_install_library(earshot static)
earshot_install_library(earshot_shared shared)
if(EARSHOT_SHARED)
  earshot_install_library(earshot_scene scene)
endif()
install(DIRECTORY include/ integrations/openal/include/ TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC)

configure_file(cmake/earshot-config.cmake.in earshot-config.cmake @ONLY)
write_basic_package_version_file(earshot-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/earshot-config.cmake cmake/mysofa.cmake
              ${PROJECT_BINARY_DIR}/earshot-config-version.cmake DESTINATION ${package_folder})

# Paths in the .pc file are relative to it, so that a tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM EARSHOT_CXX_RUNTIME PREPEND -l OUTPUT_VARIABLE pc_runtime)
list(JOIN pc_runtime " " pc_runtime)
if(EARSHOT_SOFA)
  set(pc_sofa "-lmysofa -lz")
endif()
configure_file(cmake/earshot.pc.in earshot.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/earshot.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_PACKAGE_CONTACT "The Earshot authors")
  set(CPACK_PACKAGE_VENDOR "The Earshot authors")
  set(CPACK_PACKAGE_DESCRIPTION "The libraries, their headers, and the earshot tool.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # also runs ldconfig on installing
  include(CPack)
endif()
