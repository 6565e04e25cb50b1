frameproof_folder(core USES json utfcpp ALONE json_text.cpp format.cpp file_reader.cpp write_file.cpp)
target_link_libraries(frameproof_core PUBLIC Threads::Threads)
configure_file(version.h.in ${PROJECT_BINARY_DIR}/generated/version.h)
