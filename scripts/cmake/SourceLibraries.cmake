# The libraries that are compiled with ours. scripts/setup unpacks their sources into .deps/src. Where it has not, as on
# Windows, the same commits are cloned from their makers.
include(FetchContent)

# frameproof_compile(NAME REPOSITORY owner/name COMMIT hash SOURCES files... [DEFINES macros...] [USES libraries...])
# Makes frameproof_NAME, for LINK in frameproof_folder. The headers are beside the first source.
function(frameproof_compile name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "REPOSITORY;COMMIT" "SOURCES;DEFINES;USES")
    set(folder ${PROJECT_SOURCE_DIR}/.deps/src/${name})
    if(NOT EXISTS ${folder})
        FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${arg_REPOSITORY}.git GIT_TAG ${arg_COMMIT}
                             SOURCE_SUBDIR none) # their own builds make much more than we use
        FetchContent_MakeAvailable(${name})
        set(folder ${${name}_SOURCE_DIR})
    endif()
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
    list(GET arg_SOURCES 0 first)
    cmake_path(GET first PARENT_PATH headers)
    list(TRANSFORM arg_USES REPLACE ".+" "$<BUILD_INTERFACE:thirdparty::\\0>")

    set(target frameproof_${name})
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${arg_SOURCES})
    set_source_files_properties(${arg_SOURCES} PROPERTIES LANGUAGE CXX)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${headers}>)
    target_compile_definitions(${target} PRIVATE NDEBUG ${arg_DEFINES})
    target_link_libraries(${target} PRIVATE ${arg_USES} $<INSTALL_INTERFACE:frameproof::internal_dependencies>)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -w -fno-strict-aliasing $<$<CONFIG:Release>:-O1>)
    endif()
    file(GLOB licence ${folder}/LICENSE*)
    install(FILES ${licence} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${name}.txt)
endfunction()

frameproof_compile(ufbx REPOSITORY ufbx/ufbx COMMIT a63ff0a47485328880b3300e7bcdf01413343a45 SOURCES ufbx.c
                   DEFINES UFBX_MINIMAL UFBX_NO_STDIO UFBX_ENABLE_ERROR_STACK UFBX_ENABLE_TESSELLATION)
# Debian 12's minizip cannot read Zip64.
frameproof_compile(minizip REPOSITORY madler/zlib COMMIT da607da739fa6047df13e66a2af6b8bec7c2a498
                   SOURCES contrib/minizip/unzip.c contrib/minizip/ioapi.c DEFINES NOUNCRYPT USES libz)
frameproof_compile(meshoptimizer REPOSITORY zeux/meshoptimizer COMMIT 73583c335e541c139821d0de2bf5f12960a04941
                   SOURCES src/indexcodec.cpp src/vertexcodec.cpp src/vertexfilter.cpp)
frameproof_compile(bcdec REPOSITORY iOrange/bcdec COMMIT 3b29f8f44466c7d59852670f82f53905cf627d48
                   SOURCES bcdec.h DEFINES BCDEC_IMPLEMENTATION)

# Textures are transcoded only to RGBA. The other targets would triple the time to compile it.
set(unused DXT1 DXT5A BC7_MODE5 PVRTC1 PVRTC2 ETC2_EAC_A8 ETC2_EAC_RG11 ASTC ATC FXT1 UASTC_HDR)
list(TRANSFORM unused REPLACE ".+" "BASISD_SUPPORT_\\0=0")
frameproof_compile(basis_universal REPOSITORY BinomialLLC/basis_universal COMMIT b1110111d4a93c7dd7de93ce3d9ed8fcdfd114f2
                   SOURCES transcoder/basisu_transcoder.cpp DEFINES ${unused} BASISD_USE_UNALIGNED_WORD_READS=0
                   USES zstd)
