include(CMakePackageConfigHelpers)
set(discern_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/discern")

# A program written against one release works with every later one.
write_basic_package_version_file("${PROJECT_BINARY_DIR}/discern-config-version.cmake"
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/discern TYPE INCLUDE)
install(TARGETS discern EXPORT discern-targets)
install(EXPORT discern-targets NAMESPACE discern:: DESTINATION "${discern_package_dir}")
install(FILES cmake/discern-config.cmake cmake/openmp.cmake cmake/precompiled.cmake
  "${PROJECT_BINARY_DIR}/discern-config-version.cmake" DESTINATION "${discern_package_dir}")
install(DIRECTORY cmake/precompiled DESTINATION "${discern_package_dir}")
install(FILES LICENSE TYPE DOC)
