frameproof_folder(compare LINK image ALONE kernels_portable.cpp kernels_avx2.cpp)

# The kernels are built twice and chosen at run time. They are optimised in every build, to keep the tests quick.
if(NOT MSVC)
    set_property(SOURCE kernels_portable.cpp kernels_avx2.cpp PROPERTY COMPILE_OPTIONS -O3 -fno-math-errno)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_compile_definitions(frameproof_compare PRIVATE FRAMEPROOF_AVX2_KERNELS)
    if(MSVC)
        set_property(SOURCE kernels_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS /arch:AVX2)
    else()
        set_property(SOURCE kernels_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
    endif()
    if(MINGW)
        # GCC spills vectors with aligned moves, to a stack that Windows aligns to only 16 bytes.
        set_property(SOURCE kernels_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
    endif()
endif()
