# What `cmake --install` and `cpack` deliver. The component "teaching" holds the assignments with
# their solutions, and the source that goes into a Gradescope zip; it installs only when asked for.
include(GNUInstallDirs)
set(MOONLAB_MODULE_DIR lib/lua/5.4 CACHE STRING "Where stock Lua finds moonlab.so")
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

# All that `cmake --install` needs, which scripts/run builds.
add_custom_target(installable)
add_dependencies(installable moonlab module)

install(TARGETS moonlab)
install(TARGETS module LIBRARY DESTINATION ${MOONLAB_MODULE_DIR})
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC OPTIONAL)
install(DIRECTORY scripts/experiments DESTINATION ${CMAKE_INSTALL_DATADIR}/moonlab)

# The program describes itself, so a build for another machine goes without these.
if(NOT CMAKE_CROSSCOMPILING)
  set(described ${PROJECT_BINARY_DIR}/described)
  add_custom_command(
    OUTPUT ${described}/moonlab.1 ${described}/moonlab.bash ${described}/moonlab.lua
    COMMAND moonlab ${PROJECT_SOURCE_DIR}/scripts/tools/describe.lua ${described}
    DEPENDS moonlab scripts/tools/describe.lua
    COMMENT "Writing the man page, shell completion and editor stubs")
  add_custom_target(described ALL DEPENDS ${described}/moonlab.1)
  add_dependencies(installable described)
  install(FILES ${described}/moonlab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${described}/moonlab.bash RENAME moonlab
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${described}/moonlab.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/moonlab/editor)
endif()

set(teaching DESTINATION ${CMAKE_INSTALL_DATADIR}/moonlab/teaching)
install(FILES CMakeLists.txt ${teaching} COMPONENT teaching EXCLUDE_FROM_ALL)
install(DIRECTORY src bindings scripts ${teaching} USE_SOURCE_PERMISSIONS
        COMPONENT teaching EXCLUDE_FROM_ALL PATTERN node_modules EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The moonlab maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program teaching)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME moonlab)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "For students and lecturers of introductory AI.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps cannot see what is loaded or run on first use. libraries.cmake has asked dpkg for
# this system's names of those libraries.
list(APPEND library_packages graphviz fonts-dejavu-core)
list(JOIN library_packages ", " CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "gcc, libc6-dev")
set(CPACK_DEBIAN_TEACHING_PACKAGE_NAME moonlab-teaching)
set(CPACK_DEBIAN_TEACHING_DESCRIPTION "Assignments with their solutions, for lecturers only.")
set(CPACK_DEBIAN_TEACHING_PACKAGE_ARCHITECTURE all)
set(CPACK_DEBIAN_TEACHING_PACKAGE_DEPENDS "moonlab (= ${PROJECT_VERSION})")
include(CPack)
