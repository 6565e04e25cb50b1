file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.hlsl *.hlsli frameproof/*.hlsli)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader IN LISTS shaders)
    file(READ ${shader} text)
    string(APPEND entries "{\"${shader}\", R\"hlsl(${text})hlsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/shader_sources.inc CONTENT "@entries@" @ONLY)

frameproof_folder(shaders LINK scene)
install(DIRECTORY frameproof TYPE INCLUDE) # for editors and engines; the program has its own
