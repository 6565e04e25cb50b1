foreach(folder IN ITEMS compare suite)
    add_subdirectory(${folder})
endforeach()
