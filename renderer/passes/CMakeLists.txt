frameproof_folder(passes LINK gpu lighting shaders USES directx)
