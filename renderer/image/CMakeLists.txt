frameproof_folder(image LINK core USES stb libdeflate webp openexr
                  ALONE exr_openexr.cpp png_filters.cpp png_encode.cpp decode.cpp)
