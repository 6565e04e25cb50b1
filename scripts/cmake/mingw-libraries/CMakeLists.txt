# libwebp and Draco's decoder for MinGW, from their sources in SOURCES. scripts/setup runs this.
# Draco's own build has no way to leave out its encoder, and takes several times as long.
cmake_minimum_required(VERSION 3.25)
project(mingw_libraries C CXX)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-O2 -w)
add_compile_definitions(NDEBUG)

set(webp ${SOURCES}/libwebp)
file(GLOB webp_sources ${webp}/src/dec/*.c ${webp}/src/dsp/*.c ${webp}/src/enc/*.c ${webp}/src/utils/*.c
                       ${webp}/sharpyuv/*.c)
list(FILTER webp_sources EXCLUDE REGEX "_(mips[^/]*|msa|neon)\\.c$")
add_library(webp STATIC ${webp_sources})
target_include_directories(webp PRIVATE ${webp})
install(DIRECTORY ${webp}/src/webp TYPE INCLUDE FILES_MATCHING PATTERN *.h)

set(draco ${SOURCES}/draco/src)
file(GLOB_RECURSE draco_sources RELATIVE ${draco} ${draco}/draco/*.cc)
list(FILTER draco_sources INCLUDE REGEX "^draco/(attributes|compression|core|mesh|metadata|point_cloud)/")
list(FILTER draco_sources EXCLUDE REGEX "test|encod")
list(TRANSFORM draco_sources PREPEND ${draco}/)
set(features POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER
             BACKWARDS_COMPATIBILITY ATTRIBUTE_INDICES_DEDUPLICATION ATTRIBUTE_VALUES_DEDUPLICATION)
list(TRANSFORM features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
file(WRITE ${PROJECT_BINARY_DIR}/include/draco/draco_features.h ${features})
add_library(draco STATIC ${draco_sources})
target_include_directories(draco PRIVATE ${draco} ${PROJECT_BINARY_DIR}/include)
set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
install(DIRECTORY ${draco}/draco ${PROJECT_BINARY_DIR}/include/draco TYPE INCLUDE
        FILES_MATCHING PATTERN *.h PATTERN encode.h EXCLUDE)

install(TARGETS webp draco)
