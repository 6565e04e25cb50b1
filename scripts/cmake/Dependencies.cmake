# Each third-party library becomes one target, named thirdparty::NAME.

# scripts/setup unpacks the packages that the system's are too old for into .deps.
list(PREPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/.deps/usr)

find_package(Threads REQUIRED)

# frameproof_find(NAME HEADER file [SUFFIX folder] [LIBRARY names...])
function(frameproof_find name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;SUFFIX" "LIBRARY")
    string(TOUPPER ${name} key)
    add_library(thirdparty::${name} INTERFACE IMPORTED GLOBAL)
    find_path(${key}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_SUFFIX} REQUIRED)
    target_include_directories(thirdparty::${name} INTERFACE ${${key}_INCLUDE_DIR})
    if(arg_LIBRARY)
        find_library(${key}_LIBRARY NAMES ${arg_LIBRARY} NAMES_PER_DIR REQUIRED)
        frameproof_link(${name} ${${key}_LIBRARY})
    endif()
endfunction()

# The installed package lists these files too.
function(frameproof_link name file)
    target_link_libraries(thirdparty::${name} INTERFACE ${file})
    set_property(GLOBAL APPEND PROPERTY FRAMEPROOF_LINKED_LIBRARIES ${file})
endfunction()

frameproof_find(cereal HEADER cereal/cereal.hpp)
frameproof_find(cli11 HEADER CLI/CLI.hpp)
frameproof_find(directx HEADER directx/d3d12.h)
frameproof_find(fmt HEADER fmt/core.h)
frameproof_find(glm HEADER glm/glm.hpp)
frameproof_find(json HEADER nlohmann/json.hpp)
frameproof_find(stb HEADER stb_image_write.h SUFFIX stb)
frameproof_find(utfcpp HEADER utf8/checked.h SUFFIX utf8cpp)
frameproof_find(xsimd HEADER xsimd/xsimd.hpp)

# A static library starts faster.
frameproof_find(draco HEADER draco/compression/decode.h LIBRARY libdraco.a draco)
frameproof_find(zstd HEADER zstd.h LIBRARY libzstd.a zstd)
frameproof_find(webp HEADER webp/decode.h LIBRARY webp libwebp)

# From version 1.3 on, WebP's encoder needs this too, and a static library does not bring it along.
find_library(SHARPYUV_LIBRARY NAMES sharpyuv libsharpyuv)
if(SHARPYUV_LIBRARY)
    frameproof_link(webp ${SHARPYUV_LIBRARY})
endif()

# OpenEXR is several libraries, which only its own package knows. Debian's misses its Python bindings aloud.
set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
find_package(OpenEXR CONFIG REQUIRED)
unset(CMAKE_MESSAGE_LOG_LEVEL)
add_library(thirdparty::openexr INTERFACE IMPORTED GLOBAL)
target_link_libraries(thirdparty::openexr INTERFACE OpenEXR::OpenEXR)
foreach(part IN ITEMS OpenEXR::OpenEXR OpenEXR::OpenEXRCore OpenEXR::IlmThread OpenEXR::Iex Imath::Imath openjph)
    if(TARGET ${part}) # openjph is, from version 3.4 on
        get_target_property(library ${part} LOCATION)
        set_property(GLOBAL APPEND PROPERTY FRAMEPROOF_LINKED_LIBRARIES ${library})
    endif()
endforeach()
if(MINGW)
    target_link_libraries(OpenEXR::OpenEXR INTERFACE thirdparty::libz)
endif()
# These come after OpenEXR, which needs one of them.
frameproof_find(libz HEADER zlib.h LIBRARY libz.a z zs) # as "zlib" it would set the variables of FindZLIB
frameproof_find(libdeflate HEADER libdeflate.h LIBRARY deflate deflatestatic)

# Assimp is not linked. It is loaded by its file name when a model needs it, so it must be a shared library.
find_package(assimp CONFIG QUIET)
if(assimp_FOUND)
    get_target_property(assimp_type assimp::assimp TYPE)
endif()
string(COMPARE EQUAL "${assimp_type}" SHARED_LIBRARY assimp_is_shared)
option(FRAMEPROOF_WITH_ASSIMP "Use Assimp" ${assimp_is_shared})
add_library(thirdparty::assimp INTERFACE IMPORTED GLOBAL)
target_compile_definitions(thirdparty::assimp INTERFACE FRAMEPROOF_HAS_ASSIMP=$<BOOL:${FRAMEPROOF_WITH_ASSIMP}>)
if(FRAMEPROOF_WITH_ASSIMP)
    if(WIN32)
        set(assimp_file $<TARGET_FILE_NAME:assimp::assimp>)
    else()
        set(assimp_file $<TARGET_SONAME_FILE_NAME:assimp::assimp>)
    endif()
    target_compile_definitions(thirdparty::assimp INTERFACE FRAMEPROOF_ASSIMP_LIBRARY="${assimp_file}"
        FRAMEPROOF_ASSIMP_VERSION=${assimp_VERSION_MAJOR},${assimp_VERSION_MINOR},${assimp_VERSION_PATCH})
    target_include_directories(thirdparty::assimp INTERFACE
                               $<TARGET_PROPERTY:assimp::assimp,INTERFACE_INCLUDE_DIRECTORIES>)
endif()

if(NOT WIN32)
    frameproof_find(vulkan HEADER vulkan/vulkan.h)
    frameproof_find(vkd3d HEADER vkd3d.h SUFFIX vkd3d LIBRARY libvkd3d.a vkd3d)
    frameproof_find(vkd3d_shader HEADER vkd3d_shader.h SUFFIX vkd3d LIBRARY libvkd3d-shader.a vkd3d-shader)
endif()

if(FRAMEPROOF_TESTS)
    set(FRAMEPROOF_GOOGLETEST_SOURCE "" CACHE PATH "GoogleTest's sources, where no built GoogleTest can be found")
    if(FRAMEPROOF_GOOGLETEST_SOURCE)
        block()
            set(INSTALL_GTEST OFF)
            set(CMAKE_CXX_FLAGS_RELEASE "") # optimising it would only slow the build
            add_subdirectory(${FRAMEPROOF_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL SYSTEM)
        endblock()
    else()
        find_package(GTest REQUIRED)
    endif()
    find_package(benchmark QUIET)
    include(GoogleTest)
endif()
