if(WIN32)
    frameproof_folder(d3d LINK os USES directx utfcpp FOLDERS windows ALONE compiler_call.cpp)
    target_link_libraries(frameproof_d3d PRIVATE d3d12 dxgi advapi32)
else()
    frameproof_folder(d3d LINK os USES cereal directx utfcpp vulkan vkd3d vkd3d_shader FOLDERS linux
                      ALONE linux/runtime.cpp linux/hlsl_compiler.cpp linux/glibc_compatibility.cpp
                            linux/vectorized_casts.cpp)
    target_link_libraries(frameproof_d3d PRIVATE ${CMAKE_DL_LIBS})
    target_include_directories(thirdparty::directx INTERFACE ${DIRECTX_INCLUDE_DIR}/wsl/stubs)
    target_link_options(frameproof_d3d INTERFACE ${lavapipe_link_options})
    target_link_options(frameproof_d3d INTERFACE LINKER:--undefined=frameproof_glibc_compatibility
                        LINKER:--undefined=__wrap_hlsl_replace_node LINKER:--wrap=hlsl_replace_node)
    add_subdirectory(wine_host)
endif()
