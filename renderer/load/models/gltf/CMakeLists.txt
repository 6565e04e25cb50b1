frameproof_folder(gltf LINK model_common USES draco webp TEST_LINK load renderer)

if(TARGET gltf_test)
    target_link_libraries(gltf_test PRIVATE thirdparty::meshoptimizer)
endif()
