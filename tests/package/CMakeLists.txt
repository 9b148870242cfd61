# A game's own project, all in C. CI copies it out of the checkout, and builds it against each kind
# of package.
cmake_minimum_required(VERSION 3.22)
project(game C)

if(EARSHOT_URL)
  include(FetchContent)
  FetchContent_Declare(earshot GIT_REPOSITORY ${EARSHOT_URL} GIT_TAG ${EARSHOT_COMMIT})
  FetchContent_MakeAvailable(earshot)
else()
  find_package(earshot 1.0 REQUIRED COMPONENTS static)
  add_executable(game_static game.c)
  target_link_libraries(game_static PRIVATE earshot::static)
  option(WITH_SCENE_LIBRARY "The package has the tools" ON)
  if(WITH_SCENE_LIBRARY)
    find_package(earshot 1.0 REQUIRED COMPONENTS scene)
    add_executable(reload reload.c)
    target_link_libraries(reload PRIVATE earshot::scene)
  endif()
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE earshot::earshot)
