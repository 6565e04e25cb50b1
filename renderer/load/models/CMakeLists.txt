add_subdirectory(common)
add_subdirectory(gltf)

if(FRAMEPROOF_WITH_ASSIMP)
    file(GLOB assimp_sources CONFIGURE_DEPENDS assimp/*.cpp)
endif()
frameproof_folder(models LINK gltf os USES assimp tinyobjloader SOURCES ${assimp_sources} ALONE mtl.cpp
                  TEST_LINK load renderer)
if(TARGET models_test)
    add_dependencies(models_test frameproof)
endif()
