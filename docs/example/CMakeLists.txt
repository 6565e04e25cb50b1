cmake_minimum_required(VERSION 3.21)
project(example LANGUAGES CXX)

find_package(frameproof 1.0 REQUIRED COMPONENTS library)

add_executable(check_model check_model.cpp)
target_link_libraries(check_model PRIVATE frameproof::renderer frameproof::compare)
add_executable(turntable turntable.cpp)
target_link_libraries(turntable PRIVATE frameproof::renderer)

enable_testing()
add_test(NAME turntable COMMAND turntable ${PROJECT_SOURCE_DIR}/tetrahedron.obj)
frameproof_add_suite(NAME pictures SUITE suite.json)
