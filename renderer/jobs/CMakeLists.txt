frameproof_folder(jobs LINK renderer load compiler os)
