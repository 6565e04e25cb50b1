frameproof_folder(run LINK suite renderer load os)
