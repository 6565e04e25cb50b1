# What the manual of version 1.1 told users to write. It is frozen: mend the package, never this project.
cmake_minimum_required(VERSION 3.21)
project(version_1_1 LANGUAGES CXX)

find_package(frameproof 1.1 REQUIRED)
find_package(frameproof 1.0 REQUIRED COMPONENTS library)
add_executable(my_tests my_tests.cpp)
target_link_libraries(my_tests PRIVATE frameproof::renderer frameproof::compare frameproof::probe)

enable_testing()
add_test(NAME library COMMAND my_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME program COMMAND frameproof::frameproof adapters)
frameproof_add_suite(NAME pictures SUITE suite.json SHARDS 2 OPTIONS --skip-tag slow)
