add_subdirectory(common)
add_subdirectory(gltf)

frameproof_folder(models LINK gltf USES tinyobjloader ALONE mtl.cpp TEST_LINK load renderer)
if(TARGET models_test)
    add_dependencies(models_test frameproof)
endif()
