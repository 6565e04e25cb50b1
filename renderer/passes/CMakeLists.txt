frameproof_folder(passes LINK gpu lighting bvh shaders USES directx xsimd FOLDERS frame raster rays user
                  ALONE raster/triangle_culling.cpp)
