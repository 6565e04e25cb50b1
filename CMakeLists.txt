cmake_minimum_required(VERSION 3.25)
project(frameproof VERSION 2.0.0 DESCRIPTION "Headless Direct3D 12 renderer, golden-image tester and benchmark tool"
        LANGUAGES CXX)

option(FRAMEPROOF_TESTS "Build the tests and the Google Benchmark programs" OFF)
option(FRAMEPROOF_WERROR "Treat compiler warnings as errors" OFF)
option(FRAMEPROOF_FUZZ "Build the libFuzzer programs; scripts/fuzz sets the compiler and its flags" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/scripts/cmake)

include(GNUInstallDirs)
include(Dependencies)
include(Lavapipe)
include(SourceLibraries)
include(Targets)

# Windows gives a thread 1 MiB of stack; the limits on nesting are made for Linux's 8.
if(MSVC)
    add_link_options(/STACK:8388608)
elseif(MINGW)
    add_link_options(LINKER:--stack,8388608)
endif()

if(FRAMEPROOF_TESTS)
    enable_testing()
endif()

add_subdirectory(renderer)
add_subdirectory(golden)
add_subdirectory(bench)
add_subdirectory(cli)

if(MSVC)
    target_sources(frameproof PRIVATE renderer/os/windows/frameproof.manifest)
elseif(MINGW)
    enable_language(RC)
    target_sources(frameproof PRIVATE renderer/os/windows/manifest.rc)
endif()

if(FRAMEPROOF_TESTS)
    include(FrameproofSuite)
    frameproof_add_suite(NAME golden.suite SUITE golden/suite.json PROPERTIES TIMEOUT 300 ENVIRONMENT FRAMEPROOF_FXC=)
endif()

include(Packaging)

# The manual's examples, so that they are compiled and linted like the rest.
if(FRAMEPROOF_TESTS)
    foreach(example IN ITEMS check_model turntable)
        add_executable(${example} docs/example/${example}.cpp)
        frameproof_configure(${example})
        target_link_libraries(${example} PRIVATE frameproof::renderer frameproof::compare)
        set_target_properties(${example} PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    endforeach()
endif()

# These spend their time waiting for other folders. -O1 compiles them in two thirds of the time.
foreach(target IN ITEMS frameproof_cli frameproof_suite frameproof_report frameproof_bench_report frameproof_bench_run
                        frameproof_bench_harness frameproof_fuzz check_model turntable)
    if(TARGET ${target} AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
    endif()
endforeach()
