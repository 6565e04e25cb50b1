add_subdirectory(wiring)
add_subdirectory(components)

frameproof_folder(container LINK components USES rapidxml TEST_LINK load renderer)
