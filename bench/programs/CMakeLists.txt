# Google Benchmark programs. `frameproof bench-compare` judges their JSON.
add_library(frameproof_bench_harness STATIC harness.cpp)
frameproof_configure(frameproof_bench_harness)
target_link_libraries(frameproof_bench_harness PUBLIC frameproof_bench_judge frameproof_compare frameproof_load
                                                      frameproof_os frameproof_renderer benchmark::benchmark)
target_compile_definitions(frameproof_bench_harness PRIVATE FRAMEPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(program IN ITEMS scene_benchmarks stage_benchmarks)
    add_executable(${program} ${program}.cpp)
    frameproof_configure(${program})
    target_link_libraries(${program} PRIVATE frameproof_bench_harness)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
    # One iteration of each, to show that they run.
    add_test(NAME bench_programs.${program} COMMAND ${program} --warp --size=64x64 --benchmark_min_time=0.000001)
endforeach()
