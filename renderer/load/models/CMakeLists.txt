add_subdirectory(common)
add_subdirectory(gltf)

frameproof_folder(models LINK gltf USES tinyobjloader TEST_LINK load renderer)
