# earshot.wasm. Elsewhere than under Emscripten, its source is here only so that it is linted.
add_library(earshot_web_hooks OBJECT EXCLUDE_FROM_ALL hooks.c)
target_link_libraries(earshot_web_hooks PUBLIC earshot)
if(NOT EMSCRIPTEN)
  return()
endif()

# The functions that the TypeScript calls, and assertions that it knows the structs' layout.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/exports.txt ${CMAKE_CURRENT_BINARY_DIR}/layout_check.c)
file(GLOB inputs CONFIGURE_DEPENDS src/*.ts tools/*.ts ${PROJECT_SOURCE_DIR}/include/earshot/*.h)
add_custom_command(OUTPUT ${generated} DEPENDS ${inputs}
                   COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/tools/generate.ts ${generated})

add_executable(earshot_wasm ${generated})
target_link_libraries(earshot_wasm PRIVATE earshot_web_hooks)
set_target_properties(earshot_wasm PROPERTIES OUTPUT_NAME earshot SUFFIX .wasm
                      LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
# With none of Emscripten's JavaScript, the same module loads in a page, a worklet and Node.js.
target_link_options(earshot_wasm PRIVATE --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0 -Wno-version-check
                    -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=1MB -sSTACK_SIZE=1MB -Wl,--stack-first
                    -sEXPORTED_FUNCTIONS=@${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
# The first kilobyte is the far end of the stack, so offsets under it can go into loads and stores.
target_link_options(earshot_wasm PRIVATE -sBINARYEN_EXTRA_PASSES=--low-memory-unused,-Oz)
