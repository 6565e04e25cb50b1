# Each folder is one static library, and its *_test.cpp files are one test program.

function(frameproof_configure target)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:thirdparty::fmt> $<BUILD_INTERFACE:thirdparty::glm>
                                            $<BUILD_INTERFACE:thirdparty::cereal>)
    if(MSVC)
        # The old preprocessor cannot quote a raw string that has a backslash, as EXPECT_EQ must.
        target_compile_options(${target} PRIVATE /W4 /utf-8 /permissive- /Zc:preprocessor /Zc:__cplusplus /bigobj)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
        # When optimising, GCC 12 sees overlapping copies inside std::string (its bug 105329).
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Wno-restrict>)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${FRAMEPROOF_WERROR})
endfunction()

# Parsing the standard library's headers is a third of a unit's time. Builds that compile file by file go without this,
# as does lint, and so they still notice a missing #include.
# frameproof_precompile(TARGET library|test)
function(frameproof_precompile target kind)
    if(NOT CMAKE_UNITY_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
        return()
    endif()
    set(owner frameproof_${kind}_headers)
    if(NOT TARGET ${owner})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
        add_library(${owner} OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
        frameproof_configure(${owner})
        target_link_libraries(${owner} PRIVATE Threads::Threads)
        target_precompile_headers(${owner} PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <deque> <filesystem>
                                  <fstream> <functional> <map> <memory> <mutex> <numeric> <optional> <random> <set> <span>
                                  <string> <unordered_map> <variant> <vector> <fmt/core.h> <glm/glm.hpp>)
        if(kind STREQUAL test)
            target_link_libraries(${owner} PRIVATE GTest::gtest)
            target_compile_options(${owner} PRIVATE -O0)
            target_precompile_headers(${owner} PRIVATE <gtest/gtest.h>)
        endif()
    endif()
    target_precompile_headers(${target} REUSE_FROM ${owner})
    # A file with flags of its own cannot use it, and then parses the headers as usual.
    target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
endfunction()

function(frameproof_configure_test target)
    frameproof_configure(${target})
    frameproof_precompile(${target} test)
    # Tests spend their time in the libraries; optimising the tests themselves only slows the build.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
endfunction()

# frameproof_folder(NAME [LINK targets...] [USES libraries...] [TEST_LINK targets...] [FOLDERS subfolders...]
#                   [SOURCES more...] [ALONE files...] [EXCLUDE files...])
# Makes frameproof_NAME from the sources of this folder and of FOLDERS, and NAME_test from their tests. USES names
# third-party libraries. ALONE keeps a file out of the unity build, for those that instantiate a single-header library.
function(frameproof_folder name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;USES;TEST_LINK;FOLDERS;SOURCES;ALONE;EXCLUDE")
    list(TRANSFORM arg_LINK PREPEND frameproof_)
    list(TRANSFORM arg_TEST_LINK PREPEND frameproof_)
    # In the installed package, one target stands for all the third-party libraries.
    list(TRANSFORM arg_USES REPLACE ".+" "$<BUILD_INTERFACE:thirdparty::\\0>")
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp ${arg_FOLDERS})
    list(REMOVE_ITEM sources ${arg_EXCLUDE} "")
    set(tests ${sources})
    list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")

    add_library(frameproof_${name} STATIC ${sources} ${arg_SOURCES})
    frameproof_configure(frameproof_${name})
    frameproof_precompile(frameproof_${name} library)
    target_link_libraries(frameproof_${name} PUBLIC ${arg_LINK} PRIVATE ${arg_USES}
                                             $<INSTALL_INTERFACE:frameproof::internal_dependencies>)
    set_source_files_properties(${arg_ALONE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

    if(FRAMEPROOF_TESTS AND tests)
        add_executable(${name}_test ${tests})
        frameproof_configure_test(${name}_test)
        target_link_libraries(${name}_test PRIVATE frameproof_${name} ${arg_TEST_LINK} ${arg_USES} frameproof_testing
                                                   GTest::gtest_main)
        target_link_options(${name}_test PRIVATE ${FRAMEPROOF_TEST_LINK_OPTIONS})
        set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
        gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST TEST_PREFIX ${name}. PROPERTIES TIMEOUT 300)
    endif()
endfunction()

# frameproof_embed(FILE...): `#include "NAME.inc"` then expands to the bytes of the file NAME, as an initialiser list.
function(frameproof_embed)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file)
        cmake_path(GET file FILENAME name)
        file(READ ${file} bytes HEX)
        string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.inc CONTENT "${bytes}\n" @ONLY)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
endfunction()
