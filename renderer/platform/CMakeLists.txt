if(WIN32)
    set(system windows)
else()
    set(system linux)
endif()
file(GLOB system_sources CONFIGURE_DEPENDS ${system}/*.cpp)

frameproof_folder(platform LINK core SOURCES ${system_sources})
