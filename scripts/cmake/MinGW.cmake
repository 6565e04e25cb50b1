# Cross-compiles self-contained Windows programs with Debian's MinGW. scripts/build-windows uses it.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# Linux's own headers must stay out of sight, so the portable header-only libraries are linked into a folder apart.
set(portable ${CMAKE_BINARY_DIR}/portable)
file(MAKE_DIRECTORY ${portable}/include)
foreach(name IN ITEMS cereal CLI directx dxguids fmt glm nlohmann stb utf8cpp xsimd)
    foreach(folder IN ITEMS ${CMAKE_CURRENT_LIST_DIR}/../../.deps/usr/include /usr/include)
        if(EXISTS ${folder}/${name} AND NOT EXISTS ${portable}/include/${name})
            file(CREATE_LINK ${folder}/${name} ${portable}/include/${name} SYMBOLIC)
        endif()
    endforeach()
endforeach()

list(APPEND CMAKE_FIND_ROOT_PATH ${portable} ${CMAKE_CURRENT_LIST_DIR}/../../.deps/mingw /usr/x86_64-w64-mingw32)
list(APPEND CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(FRAMEPROOF_GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "")

# GNU ld takes ten seconds over each unoptimised test program, and lld under one. Debian's GCC ignores -fuse-ld, so lld
# takes the place of its collect2.
find_program(FRAMEPROOF_LLD ld.lld)
if(FRAMEPROOF_LLD)
    file(CONFIGURE OUTPUT ${portable}/collect2 CONTENT "#!/bin/sh\nexec ${FRAMEPROOF_LLD} \"$@\"\n" @ONLY)
    file(CHMOD ${portable}/collect2 PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(FRAMEPROOF_TEST_LINK_OPTIONS -B${portable} -fno-use-linker-plugin)
endif()
