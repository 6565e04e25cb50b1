add_subdirectory(wiring)
add_subdirectory(components)

frameproof_folder(container LINK components TEST_LINK load renderer)
