frameproof_folder(passes LINK gpu lighting bvh shaders USES directx FOLDERS frame raster rays user)
