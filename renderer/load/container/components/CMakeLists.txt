frameproof_folder(components LINK wiring models TEST_LINK load renderer)
