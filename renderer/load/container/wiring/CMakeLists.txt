frameproof_folder(wiring LINK scene)
