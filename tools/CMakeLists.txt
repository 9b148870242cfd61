add_subdirectory(scene)
add_subdirectory(audio)
add_subdirectory(picture)
add_subdirectory(cli)
