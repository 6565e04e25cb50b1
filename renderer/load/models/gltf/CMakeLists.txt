frameproof_folder(gltf LINK model_common USES draco meshoptimizer webp TEST_LINK load renderer)
