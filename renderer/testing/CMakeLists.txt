file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(frameproof_testing STATIC ${sources})
frameproof_configure(frameproof_testing)
target_link_libraries(frameproof_testing PUBLIC frameproof_load frameproof_renderer frameproof_platform GTest::gmock)
target_compile_definitions(frameproof_testing PRIVATE FRAMEPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                      FRAMEPROOF_PROGRAM="$<TARGET_FILE:frameproof>")
target_compile_options(frameproof_testing PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
