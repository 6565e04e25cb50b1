# What `cmake --install` and CPack deliver: the program, the CMake package, examples, the manual and notices.
include(CMakePackageConfigHelpers)

set(archive_folder ${CMAKE_INSTALL_LIBDIR}/frameproof)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/frameproof)

# The library's whole interface. None of these includes a third-party header. They are installed under frameproof/,
# since many a user's engine has a renderer/renderer.h of its own.
set(public_headers
    golden/compare/compare.h
    renderer/core/adapter_info.h
    renderer/core/diagnostic.h
    renderer/core/error.h
    renderer/core/frame_stats.h
    renderer/core/log.h
    renderer/image/image.h
    renderer/image/number_array.h
    renderer/image/pixel_format.h
    renderer/image/pixels.h
    renderer/image/png.h
    renderer/load/load.h
    renderer/passes/frame/write_info.h
    renderer/renderer.h
    renderer/scene/input.h
    renderer/scene/options.h
    renderer/scene/settings.h)
foreach(header IN LISTS public_headers)
    file(READ ${header} text)
    string(REPLACE "#include \"" "#include \"frameproof/" text "${text}")
    file(CONFIGURE OUTPUT include/frameproof/${header} CONTENT "${text}" @ONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)

# Exports a folder's library, and those that it links, under names that are no part of the interface.
function(frameproof_export_internal target)
    get_target_property(exported ${target} EXPORT_NAME)
    if(exported)
        return()
    endif()
    string(REPLACE frameproof_ internal_ name ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT library ARCHIVE DESTINATION ${archive_folder})
    get_target_property(linked ${target} LINK_LIBRARIES)
    list(FILTER linked INCLUDE REGEX "^frameproof_")
    foreach(dependency IN LISTS linked)
        frameproof_export_internal(${dependency})
    endforeach()
endfunction()

# frameproof_export(NAME targets...) makes frameproof::NAME, both here and in the installed package.
function(frameproof_export name)
    add_library(frameproof_public_${name} INTERFACE)
    add_library(frameproof::${name} ALIAS frameproof_public_${name})
    set_target_properties(frameproof_public_${name} PROPERTIES EXPORT_NAME ${name})
    target_compile_features(frameproof_public_${name} INTERFACE cxx_std_20)
    target_link_libraries(frameproof_public_${name} INTERFACE ${ARGN})
    target_include_directories(frameproof_public_${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
    install(TARGETS frameproof_public_${name} EXPORT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    foreach(target IN LISTS ARGN)
        frameproof_export_internal(${target})
    endforeach()
endfunction()

frameproof_export(renderer frameproof_renderer frameproof_load)
frameproof_export(compare frameproof_compare)
install(TARGETS frameproof EXPORT program)
foreach(set IN ITEMS program library)
    install(EXPORT ${set} NAMESPACE frameproof:: DESTINATION ${package_folder} FILE frameproof-${set}.cmake)
endforeach()

# Static third-party libraries travel with ours. Shared ones are looked for by soname.
get_property(libraries GLOBAL PROPERTY FRAMEPROOF_LINKED_LIBRARIES)
foreach(library IN LISTS libraries)
    file(REAL_PATH ${library} library)
    cmake_path(GET library FILENAME name)
    if(name MATCHES "\\${CMAKE_STATIC_LIBRARY_SUFFIX}$")
        install(FILES ${library} DESTINATION ${archive_folder})
    else()
        execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE description)
        if(description MATCHES "SONAME +([^\n]+)")
            set(name ${CMAKE_MATCH_1})
        endif()
    endif()
    list(APPEND library_files ${name})
endforeach()

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/frameproof-config.cmake.in frameproof-config.cmake
                              INSTALL_DESTINATION ${package_folder} PATH_VARS archive_folder NO_SET_AND_CHECK_MACRO)
# A project that asks for 1.0 builds with this version too.
write_basic_package_version_file(frameproof-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/frameproof-config.cmake ${PROJECT_BINARY_DIR}/frameproof-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/FrameproofSuite.cmake DESTINATION ${package_folder})

set(example_folder ${CMAKE_INSTALL_DATADIR}/frameproof/examples)
install(DIRECTORY golden/scenes golden/goldens DESTINATION ${example_folder})
install(FILES golden/suite.json DESTINATION ${example_folder})
# The manual, and the source files that it links to.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md NOTICES.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
foreach(linked IN ITEMS .github/actions/frameproof/action.yml bench/probe/probe.h renderer/core/limits.h)
    cmake_path(GET linked PARENT_PATH folder)
    install(FILES ${linked} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()

# Each library's own statement of copyright and licence, from where Debian or vcpkg keeps it.
set(licence_folder ${CMAKE_INSTALL_DOCDIR}/licenses)
if(VCPKG_TARGET_TRIPLET)
    file(GLOB statements ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET}/share/*/copyright)
else()
    set(packages directx-headers-dev libcli11-dev libfmt-dev libglm-dev libstb-dev
                 nlohmann-json3-dev libcereal-dev libutfcpp-dev libxsimd-dev mingw-w64-common gcc-mingw-w64-base)
    if(MINGW)
        list(APPEND packages libz-mingw-w64-dev)
        file(GLOB statements ${PROJECT_SOURCE_DIR}/.deps/mingw/share/*/copyright)
    else()
        list(APPEND packages libdraco-dev libvkd3d-dev libzstd-dev zlib1g-dev)
    endif()
    foreach(package IN LISTS packages)
        find_file(FRAMEPROOF_COPYRIGHT_${package} copyright NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
                  PATHS ${PROJECT_SOURCE_DIR}/.deps/usr/share/doc/${package} /usr/share/doc/${package})
        list(APPEND statements ${FRAMEPROOF_COPYRIGHT_${package}})
    endforeach()
    list(FILTER statements EXCLUDE REGEX "-NOTFOUND$")
    install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/LGPL-2.1
            DESTINATION ${licence_folder} OPTIONAL)
endif()
foreach(statement IN LISTS statements)
    cmake_path(GET statement PARENT_PATH folder)
    cmake_path(GET folder FILENAME package)
    install(FILES ${statement} DESTINATION ${licence_folder} RENAME ${package}.txt)
endforeach()

string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} system)
set(CPACK_PACKAGE_FILE_NAME frameproof-${PROJECT_VERSION}-${system})
set(CPACK_PACKAGE_CONTACT "The frameproof project")
set(CPACK_STRIP_FILES ON)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
else()
    set(CPACK_GENERATOR DEB) # scripts/package makes the .tar.gz
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Renders models, scenes and HLSL shaders with no window, checks the pictures against
golden images, and tells whether frames have become slower.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers")
if(FRAMEPROOF_WITH_ASSIMP)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libassimp${assimp_VERSION_MAJOR})
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "vulkan-validationlayers, wine")
include(CPack)
