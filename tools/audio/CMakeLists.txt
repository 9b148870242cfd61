find_package(PkgConfig REQUIRED)
pkg_check_modules(sound_files REQUIRED IMPORTED_TARGET sndfile libmpg123 samplerate)

# Sounds, and a scene played through the renderer, for the tools alone.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(earshot_audio STATIC ${sources})
earshot_strict(earshot_audio)
target_link_libraries(earshot_audio PUBLIC earshot_scene_tools PRIVATE PkgConfig::sound_files)
if(EARSHOT_SOFA)
  target_compile_definitions(earshot_audio PRIVATE EARSHOT_DEFAULT_SOFA="${EARSHOT_DEFAULT_SOFA}")
endif()
