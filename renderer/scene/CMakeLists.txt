frameproof_folder(scene LINK image)
