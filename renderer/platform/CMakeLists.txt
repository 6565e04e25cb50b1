if(WIN32)
    file(GLOB system_sources CONFIGURE_DEPENDS windows/*.cpp)
    frameproof_folder(platform LINK core USES directx SOURCES ${system_sources})
    target_link_libraries(frameproof_platform PRIVATE d3d12 dxgi d3dcompiler advapi32 shell32 version)
else()
    file(GLOB system_sources CONFIGURE_DEPENDS linux/*.cpp)
    frameproof_folder(platform LINK core USES directx vulkan vkd3d vkd3d_shader SOURCES ${system_sources}
                      ALONE linux/runtime.cpp linux/hlsl_compiler.cpp linux/glibc_compatibility.cpp
                            linux/vectorized_casts.cpp)
    target_link_libraries(frameproof_platform PRIVATE ${CMAKE_DL_LIBS})
    target_include_directories(thirdparty::directx INTERFACE ${DIRECTX_INCLUDE_DIR}/wsl/stubs)
    target_link_options(frameproof_platform INTERFACE LINKER:--undefined=frameproof_glibc_compatibility
                        LINKER:--undefined=__wrap_hlsl_replace_node LINKER:--wrap=hlsl_replace_node)
endif()
