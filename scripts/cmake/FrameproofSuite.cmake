# frameproof_add_suite(NAME name SUITE file [SHARDS count] [RESULTS folder] [WORKING_DIRECTORY folder]
#                      [OPTIONS arguments...] [PROPERTIES name value...])
#
# Registers a golden-image suite with CTest, as the test NAME, or as NAME.1 to NAME.count, which `ctest -j` runs side
# by side. Each test has the label "frameproof", and writes its results to RESULTS/<the test's name>. Its inputs
# may also read the build folder.
#
#   RESULTS            default: frameproof-results in the current binary folder
#   WORKING_DIRECTORY  default: the project's source folder, from where `frameproof approve` then finds the suite
#   OPTIONS            more arguments for `frameproof test`
#   PROPERTIES         more properties for each test
#
# The program is the target frameproof::frameproof or frameproof; without either, it is looked for on the path.
function(frameproof_add_suite)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;SUITE;SHARDS;RESULTS;WORKING_DIRECTORY" "OPTIONS;PROPERTIES")
    if(NOT arg_NAME OR NOT arg_SUITE OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "frameproof_add_suite: expected NAME name SUITE file, found: ${ARGV}")
    endif()
    if(NOT DEFINED arg_SHARDS)
        set(arg_SHARDS 1)
    elseif(NOT arg_SHARDS MATCHES "^[1-9][0-9]*$")
        message(FATAL_ERROR "frameproof_add_suite: SHARDS must be a whole number from 1, found '${arg_SHARDS}'")
    endif()
    if(NOT arg_RESULTS)
        set(arg_RESULTS frameproof-results)
    endif()
    if(NOT arg_WORKING_DIRECTORY)
        set(arg_WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    endif()
    get_filename_component(suite "${arg_SUITE}" ABSOLUTE)
    get_filename_component(results "${arg_RESULTS}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

    if(TARGET frameproof::frameproof)
        set(program frameproof::frameproof)
    elseif(TARGET frameproof)
        set(program frameproof)
    else()
        find_program(FRAMEPROOF_PROGRAM frameproof REQUIRED)
        set(program "${FRAMEPROOF_PROGRAM}")
    endif()

    foreach(shard RANGE 1 ${arg_SHARDS})
        set(name "${arg_NAME}")
        if(arg_SHARDS GREATER 1)
            string(APPEND name .${shard})
        endif()
        add_test(NAME "${name}" WORKING_DIRECTORY "${arg_WORKING_DIRECTORY}"
                 COMMAND "${program}" test "${suite}" --shard ${shard}/${arg_SHARDS} --results "${results}/${name}"
                         --root "${CMAKE_BINARY_DIR}" ${arg_OPTIONS})
        set_tests_properties("${name}" PROPERTIES LABELS frameproof ${arg_PROPERTIES})
    endforeach()
endfunction()
