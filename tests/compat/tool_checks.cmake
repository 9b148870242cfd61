# Assertions for the frozen scripts that check the program TOOL. Paths are relative to this folder.
set(compat_folder ${CMAKE_CURRENT_LIST_DIR})

# Runs the tool, and leaves what it prints in `printed`.
function(run_tool)
  execute_process(COMMAND ${TOOL} ${ARGN} WORKING_DIRECTORY ${compat_folder} OUTPUT_VARIABLE printed
                  COMMAND_ERROR_IS_FATAL ANY)
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

# The command's help lists these options. A word with no hyphen in front is one of the choices of
# the option before it.
function(expect_options command)
  run_tool(${command} --help)
  foreach(word IN LISTS ARGN)
    if(word MATCHES "^-")
      string(REGEX MATCH "\n  ${word} [^\n]*\n" line "${printed}")
      if(NOT line)
        message(SEND_ERROR "`earshot ${command}` has lost the option ${word}.")
      endif()
    elseif(NOT line MATCHES "[ |]${word}[ |=,;\n]")
      message(SEND_ERROR "`earshot ${command}` has lost the choice ${word} in:${line}")
    endif()
  endforeach()
endfunction()

# The first line of `printed` is JSON with these fields of that type. Dots separate nested names.
function(expect_fields type)
  string(REGEX MATCH "^[^\n]*" json "${printed}")
  foreach(field IN LISTS ARGN)
    string(REPLACE . ";" path ${field})
    string(JSON found ERROR_VARIABLE ignored TYPE "${json}" ${path})
    if(NOT found STREQUAL type)
      message(SEND_ERROR "The output has no ${type} called ${field}.")
    endif()
  endforeach()
endfunction()

# `printed` is CSV with these columns, starting at that index.
function(expect_columns first)
  string(REGEX MATCH "^[^\r\n]*" header "${printed}")
  string(REPLACE , ";" header "${header}")
  list(LENGTH ARGN count)
  list(SUBLIST header ${first} ${count} found)
  if(NOT found STREQUAL ARGN)
    message(SEND_ERROR "The CSV's columns from ${first} on are ${found}, and should be ${ARGN}.")
  endif()
endfunction()
