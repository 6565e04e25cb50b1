frameproof_folder(cli LINK report batch d3d bench_run bench_report USES assimp cli11 EXCLUDE main.cpp)

add_executable(frameproof main.cpp)
frameproof_configure(frameproof)
target_link_libraries(frameproof PRIVATE frameproof_cli)

if(TARGET cli_test)
    add_dependencies(cli_test frameproof)
endif()
