frameproof_folder(suite LINK compare scene)
