# The private lavapipe that scripts/setup fetches where the system's is too old. Programs find it by their run path,
# in the checkout and when installed, and so do those that link the library.
set(FRAMEPROOF_LAVAPIPE_DIR ${PROJECT_SOURCE_DIR}/.deps/lavapipe CACHE PATH "The folder of the private lavapipe")
if(WIN32)
    return()
endif()

set(lavapipe_folder ${CMAKE_INSTALL_LIBDIR}/frameproof)
file(RELATIVE_PATH lavapipe_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/frameproof)
list(APPEND CMAKE_BUILD_RPATH ${FRAMEPROOF_LAVAPIPE_DIR})
# A run path that installing replaces is padded with an empty entry, which would load libraries from the current folder.
file(CREATE_LINK ${FRAMEPROOF_LAVAPIPE_DIR} ${PROJECT_BINARY_DIR}/lavapipe SYMBOLIC)
cmake_language(DEFER CALL set_target_properties frameproof PROPERTIES BUILD_WITH_INSTALL_RPATH ON
               INSTALL_RPATH "$ORIGIN/${lavapipe_from_program};$ORIGIN/lavapipe" INSTALL_RPATH_USE_LINK_PATH ON)
set(lavapipe_link_options $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${lavapipe_folder}>)

install(FILES ${FRAMEPROOF_LAVAPIPE_DIR}/libframeproof_lavapipe.so ${FRAMEPROOF_LAVAPIPE_DIR}/frameproof_lavapipe.json
        DESTINATION ${lavapipe_folder} OPTIONAL)
install(FILES ${FRAMEPROOF_LAVAPIPE_DIR}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME mesa.txt OPTIONAL)
