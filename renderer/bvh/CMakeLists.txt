frameproof_folder(bvh LINK scene)
