frameproof_folder(image LINK core basis_universal bcdec USES stb libdeflate libz webp openexr
                  ALONE encode.cpp ktx2.cpp stb_decode.cpp)
# GCC's -O3 turns the selects of PNG's Paeth filter into branches, which take three times as long.
set_property(SOURCE stb_decode.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-split-paths>)
