frameproof_folder(image LINK core USES stb libdeflate webp openexr ALONE encode.cpp stb_decode.cpp)
