# What `cmake --install` copies, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

# The program finds the guide beside itself, and keeps the libclang that it was built with.
set_target_properties(crosscall crosscall-guide PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS crosscall crosscall-guide)
install(FILES cmake/completion.bash RENAME crosscall
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The man page is made from --help, so the program must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET crosscall POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:crosscall> -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${PROJECT_BINARY_DIR}/crosscall.1 -P ${PROJECT_SOURCE_DIR}/cmake/manual.cmake
    BYPRODUCTS crosscall.1
    VERBATIM)
  set_property(TARGET crosscall APPEND PROPERTY LINK_DEPENDS
    ${PROJECT_SOURCE_DIR}/cmake/manual.cmake ${PROJECT_SOURCE_DIR}/cmake/crosscall.1.in)
  install(FILES ${PROJECT_BINARY_DIR}/crosscall.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The crosscall authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds the C calls on which compilers disagree")
set(CPACK_PACKAGE_DESCRIPTION
  "crosscall compiles a caller and a callee with each compiler, for random
signatures or those of a header, and runs every pairing. Each mismatch
becomes one minimal, explained finding with a reproducer.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# dpkg-shlibdeps finds the libraries. It cannot know that gcc links every test, or that libclang
# reads <stddef.h> and its like from another package.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, binutils, libc6-dev")
if(llvm_root MATCHES "^/usr/lib/llvm-([0-9]+)$")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${CMAKE_MATCH_1}-dev")
endif()

# What the default sides and targets need is recommended, and the rest is suggested.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  set(cross_packages "gcc-x86-64-linux-gnu, libc6-dev-amd64-cross")
else()
  set(cross_packages "gcc-aarch64-linux-gnu, libc6-dev-arm64-cross")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang, qemu-user, ${cross_packages}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion tcc pcc
  gfortran flang-22 rustc-web libffi-dev llvm-22
  gcc-i686-linux-gnu libc6-dev-i386-cross
  gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
  gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross
  gcc-s390x-linux-gnu libc6-dev-s390x-cross gcc-riscv64-linux-gnu libc6-dev-riscv64-cross)
include(CPack)
