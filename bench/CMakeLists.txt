foreach(folder IN ITEMS judge report run)
    add_subdirectory(${folder})
endforeach()
