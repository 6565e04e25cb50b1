frameproof_folder(jobs LINK renderer load os)
