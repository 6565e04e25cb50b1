frameproof_folder(compare LINK image USES xsimd ALONE kernels.cpp)

# The kernels are built twice and chosen at run time. They are optimised in every build, to keep the tests quick.
if(NOT MSVC)
    set_property(SOURCE kernels.cpp PROPERTY COMPILE_OPTIONS -O3 -fno-math-errno)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    add_library(compare_avx2 OBJECT kernels.cpp)
    frameproof_configure(compare_avx2)
    target_link_libraries(compare_avx2 PRIVATE thirdparty::xsimd)
    target_compile_definitions(compare_avx2 PRIVATE FRAMEPROOF_AVX2_BUILD)
    # MinGW's GCC spills vectors with aligned moves, to a stack that Windows aligns to only 16 bytes.
    target_compile_options(compare_avx2 PRIVATE "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mfma>"
                                                $<$<BOOL:${MINGW}>:-Wa,-muse-unaligned-vector-move>)
    target_sources(frameproof_compare PRIVATE $<TARGET_OBJECTS:compare_avx2>)
    target_compile_definitions(frameproof_compare PRIVATE FRAMEPROOF_HAS_AVX2_BUILD)
endif()
