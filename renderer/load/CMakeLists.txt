add_subdirectory(models)
add_subdirectory(container)

frameproof_folder(load LINK models container TEST_LINK renderer)

if(FRAMEPROOF_TESTS OR FRAMEPROOF_FUZZ)
    add_subdirectory(fuzz)
endif()
