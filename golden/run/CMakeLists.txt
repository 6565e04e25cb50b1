frameproof_folder(run LINK suite renderer load platform)
