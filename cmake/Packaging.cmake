# `cmake --install`, and the Debian package that `cpack` makes from it.
include(GNUInstallDirs)

install(TARGETS evenkeel)
# kubectl finds a plugin by this name on PATH.
file(CREATE_LINK evenkeel ${PROJECT_BINARY_DIR}/kubectl-evenkeel SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-evenkeel TYPE BIN)
install(DIRECTORY crds config/samples DESTINATION ${CMAKE_INSTALL_DATADIR}/evenkeel FILES_MATCHING PATTERN *.yaml)
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Evenkeel maintainers <maintainers@example.com>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Kubernetes descheduler that plans its moves")
set(CPACK_PACKAGE_DESCRIPTION "Evenkeel evicts a pod only when a model of kube-scheduler says that its
replacement lands somewhere better. This package holds the operator and its
command line, which also works as a kubectl plugin.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, tzdata")
include(CPack)
