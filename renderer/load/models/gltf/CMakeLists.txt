frameproof_folder(gltf LINK model_common meshoptimizer USES draco webp TEST_LINK load renderer)
