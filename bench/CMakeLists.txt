foreach(folder IN ITEMS judge report run probe)
    add_subdirectory(${folder})
endforeach()

if(benchmark_FOUND)
    add_subdirectory(programs)
endif()
