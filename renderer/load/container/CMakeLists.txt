frameproof_folder(container LINK models USES rapidxml TEST_LINK load renderer)
