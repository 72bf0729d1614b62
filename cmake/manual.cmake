# Writes OUTPUT, the man page: crosscall.1.in, with what PROGRAM's --help says of each command.
cmake_minimum_required(VERSION 3.20)

function(read_help variable)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ASAN_OPTIONS=detect_leaks=0
                          ${PROGRAM} ${ARGN} --help
    OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  # GLib's ellipsis, as it comes out in ASCII.
  string(REGEX REPLACE "\\[OPTION[^]]*\\]" "[OPTION...]" help "${help}")
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REPLACE "'" "\\(aq" help "${help}")
  string(REPLACE "\n." "\n\\&." help "${help}")
  set(${variable} "${help}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")
set(COMMANDS "")
foreach(name IN LISTS names)
  string(STRIP "${name}" name)
  read_help(help ${name})
  string(REGEX REPLACE "^Usage:\n  ([^\n]*)\n\n" ".SS \\1\n" help "${help}")
  string(REGEX REPLACE "\nHelp Options:\n[^\n]*\n\n(Application Options:\n)?" "" help "${help}")
  # An option and its argument have at most one space in a row, unlike the gap after them.
  string(REGEX REPLACE "\n  (([^ \n]+ )*[^ \n]+)  +" "\n.TP\n.B \\1\n" help "${help}")
  string(STRIP "${help}" help)
  string(APPEND COMMANDS "${help}\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/crosscall.1.in ${OUTPUT} @ONLY)
