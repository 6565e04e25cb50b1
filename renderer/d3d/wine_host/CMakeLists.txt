# The Windows program that hosts Microsoft's compilers under Wine. It is built where MinGW is installed.
# The glob makes CMake run again, and so look for MinGW, once `scripts/setup compilers` has run.
file(GLOB installed_compilers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.deps/compilers/*.dll)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.deps/compilers ${PROJECT_BINARY_DIR}/compilers SYMBOLIC)
find_program(FRAMEPROOF_MINGW x86_64-w64-mingw32-g++-posix)
if(NOT FRAMEPROOF_MINGW)
    return()
endif()

set(host ${PROJECT_BINARY_DIR}/frameproof-hlsl.exe)
set(sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp ${CMAKE_CURRENT_SOURCE_DIR}/../compiler_call.cpp)
# -idirafter keeps Linux's own headers behind MinGW's.
add_custom_command(OUTPUT ${host}
                   COMMAND ${FRAMEPROOF_MINGW} -std=c++20 -Wall -Wextra $<$<BOOL:${FRAMEPROOF_WERROR}>:-Werror> -municode
                           -static -s -Wl,--stack,8388608,--no-insert-timestamp -I${PROJECT_SOURCE_DIR}
                           -idirafter ${CEREAL_INCLUDE_DIR} -idirafter ${UTFCPP_INCLUDE_DIR} ${sources} -o ${host}
                   DEPENDS ${sources} ../compiler_call.h ../dxc_interfaces.h ${PROJECT_SOURCE_DIR}/renderer/core/limits.h
                   VERBATIM COMMAND_EXPAND_LISTS)
add_custom_target(frameproof_hlsl DEPENDS ${host})
add_dependencies(frameproof_d3d frameproof_hlsl)
install(FILES ${host} DESTINATION lib/frameproof)
