foreach(folder IN ITEMS compare suite run report)
    add_subdirectory(${folder})
endforeach()
