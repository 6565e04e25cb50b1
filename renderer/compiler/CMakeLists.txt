frameproof_folder(compiler LINK d3d shaders USES directx TEST_LINK gpu FOLDERS vkd3d)
