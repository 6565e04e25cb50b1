if(WIN32)
    file(GLOB linux_only RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} vkd3d/corrections.cpp vkd3d/*_test.cpp)
endif()
frameproof_folder(compiler LINK d3d shaders USES directx TEST_LINK gpu FOLDERS vkd3d EXCLUDE ${linux_only}
                  ALONE vkd3d/corrections.cpp vkd3d/generator_test.cpp vkd3d/corpus_test.cpp)
if(WIN32)
    return()
endif()

# corrections.cpp stands in for private functions, whose arguments it knows only for this version.
cmake_path(GET VKD3D_SHADER_LIBRARY EXTENSION LAST_ONLY vkd3d_extension)
file(STRINGS ${VKD3D_SHADER_LIBRARY} vkd3d_version REGEX "^vkd3d-shader [0-9]" LIMIT_COUNT 1)
if(NOT vkd3d_extension STREQUAL .a OR NOT vkd3d_version MATCHES "^vkd3d-shader 2\\.1( |$)")
    message(FATAL_ERROR "${VKD3D_SHADER_LIBRARY} is not the static library of vkd3d 2.1. In any other, frameproof "
                        "cannot correct the HLSL compiler's wrong results; see CONTRIBUTING.md.")
endif()
set(diverted hlsl_block_add_expr hlsl_block_add_resource_load hlsl_block_add_resource_store hlsl_clone_block
             hlsl_compile_internal_function hlsl_deref_init hlsl_fold_constant_exprs hlsl_replace_node
             vsir_program_optimize)
list(TRANSFORM diverted REPLACE ".+" "LINKER:--wrap=\\0,--undefined=__wrap_\\0")
target_link_options(frameproof_compiler INTERFACE ${diverted})
