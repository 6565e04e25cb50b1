add_subdirectory(common)
add_subdirectory(gltf)

file(GLOB format_sources CONFIGURE_DEPENDS fbx/*.cpp three_mf/*.cpp)
if(FRAMEPROOF_WITH_ASSIMP)
    file(GLOB assimp_sources CONFIGURE_DEPENDS assimp/*.cpp)
endif()
frameproof_folder(models LINK gltf os minizip ufbx USES assimp libdeflate libz SOURCES ${format_sources} ${assimp_sources}
                  TEST_LINK load renderer)
if(TARGET models_test)
    add_dependencies(models_test frameproof)
endif()
