add_subdirectory(scene)
add_subdirectory(audio)
add_subdirectory(cli)
