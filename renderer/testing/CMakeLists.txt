file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(frameproof_testing STATIC ${sources})
frameproof_configure_test(frameproof_testing)
target_link_libraries(frameproof_testing PUBLIC frameproof_load frameproof_renderer frameproof_os GTest::gtest)
target_compile_definitions(frameproof_testing PRIVATE FRAMEPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                      FRAMEPROOF_PROGRAM="$<TARGET_FILE:frameproof>")
