# Users include it as <frameproof/probe.h>. It is exported with the program, since it needs none of our libraries.
configure_file(probe.h ${PROJECT_BINARY_DIR}/include/frameproof/probe.h COPYONLY)
add_library(frameproof_probe INTERFACE)
add_library(frameproof::probe ALIAS frameproof_probe)
set_target_properties(frameproof_probe PROPERTIES EXPORT_NAME probe)
target_compile_features(frameproof_probe INTERFACE cxx_std_17)
target_include_directories(frameproof_probe INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
install(TARGETS frameproof_probe EXPORT program INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

if(FRAMEPROOF_TESTS)
    add_subdirectory(${PROJECT_SOURCE_DIR}/docs/engine engine)
    frameproof_configure(engine)
    set_target_properties(engine PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    if(NOT WIN32)
        target_link_libraries(engine PRIVATE frameproof_d3d) # for glibc_compatibility.cpp
        foreach(part IN ITEMS pull-request no-base install bisect)
            add_test(NAME action.${part} COMMAND bash ${PROJECT_SOURCE_DIR}/.github/actions/frameproof/test
                                                 $<TARGET_FILE:frameproof> $<TARGET_FILE:engine> ${part})
        endforeach()
    endif()

    target_sources(bench_run_test PRIVATE probe_test.cpp)
    target_link_libraries(bench_run_test PRIVATE thirdparty::directx)
    add_dependencies(bench_run_test engine frameproof)
endif()
