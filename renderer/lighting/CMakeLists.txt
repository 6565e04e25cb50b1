frameproof_folder(lighting LINK scene)
