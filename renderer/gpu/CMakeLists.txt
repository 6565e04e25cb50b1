frameproof_folder(gpu LINK compiler image USES directx)
