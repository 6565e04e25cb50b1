foreach(folder IN ITEMS core image scene os d3d load shaders compiler gpu lighting bvh passes)
    add_subdirectory(${folder})
endforeach()

frameproof_folder(renderer LINK passes USES directx)
add_subdirectory(jobs)
add_subdirectory(batch)

if(FRAMEPROOF_TESTS)
    add_subdirectory(testing)
endif()
