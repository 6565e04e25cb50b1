frameproof_folder(gpu LINK platform image USES directx)
