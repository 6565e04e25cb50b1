frameproof_folder(models LINK scene USES tinyobjloader draco meshoptimizer TEST_LINK load renderer)
