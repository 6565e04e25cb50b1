frameproof_embed(render_sheet.css)
frameproof_folder(cli LINK report renderer load d3d bench_run bench_report USES cli11
                  EXCLUDE main.cpp openexr_loader.cpp openexr_module.cpp)

add_executable(frameproof main.cpp)
frameproof_configure(frameproof)
target_link_libraries(frameproof PRIVATE frameproof_cli)

if(FRAMEPROOF_WITH_OPENEXR AND NOT WIN32)
    add_library(frameproof_openexr MODULE openexr_module.cpp ${PROJECT_SOURCE_DIR}/renderer/image/exr_openexr.cpp)
    frameproof_configure(frameproof_openexr)
    target_link_libraries(frameproof_openexr PRIVATE thirdparty::openexr)
    target_compile_options(frameproof_openexr PRIVATE -fno-semantic-interposition)
    set_target_properties(frameproof_openexr PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    install(TARGETS frameproof_openexr DESTINATION ${CMAKE_INSTALL_LIBDIR}/frameproof)
    file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/frameproof)
    target_compile_definitions(frameproof PRIVATE FRAMEPROOF_OPENEXR_MODULE="$<TARGET_FILE_NAME:frameproof_openexr>"
                                                  FRAMEPROOF_MODULE_FOLDER="${installed}")
    add_dependencies(frameproof frameproof_openexr)
    target_sources(frameproof PRIVATE openexr_loader.cpp)
    target_link_options(frameproof PRIVATE LINKER:--as-needed)
endif()

if(TARGET cli_test)
    add_dependencies(cli_test frameproof)
endif()
