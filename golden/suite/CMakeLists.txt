frameproof_folder(suite LINK compare jobs)
