foreach(folder IN ITEMS core image scene load platform gpu)
    add_subdirectory(${folder})
endforeach()

frameproof_folder(renderer LINK scene)

if(FRAMEPROOF_TESTS)
    add_subdirectory(testing)
endif()
