frameproof_folder(model_common LINK scene)
