frameproof_folder(image LINK core basis_universal bcdec USES stb libdeflate libz webp openexr
                  ALONE encode.cpp ktx2.cpp stb_decode.cpp)
