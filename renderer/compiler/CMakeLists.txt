frameproof_folder(compiler LINK platform shaders USES directx TEST_LINK gpu)
