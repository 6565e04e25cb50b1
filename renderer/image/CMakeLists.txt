frameproof_folder(image LINK core USES stb libdeflate webp ALONE png_encode.cpp decode.cpp)
