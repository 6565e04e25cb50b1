frameproof_folder(image LINK core USES stb libdeflate webp openexr ALONE png_encode.cpp decode.cpp)
