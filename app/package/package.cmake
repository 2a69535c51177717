# What `cmake --install` and CPack make. Presets and shaders are inside the program.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mulli)

# Debian wants manual pages and changelogs compressed, with no time stamp.
function(install_compressed file folder)
  cmake_path(GET file FILENAME name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  execute_process(COMMAND gzip -9n INPUT_FILE ${file} OUTPUT_FILE ${PROJECT_BINARY_DIR}/${name}.gz
    COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.gz DESTINATION ${folder})
endfunction()

set_target_properties(mulli_engine PROPERTIES EXPORT_NAME engine)
install(TARGETS mulli_engine EXPORT mulli INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/include/mulli TYPE INCLUDE PATTERN internal EXCLUDE)
install(EXPORT mulli NAMESPACE mulli:: FILE mulli-targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(package/mulli-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${here}/mulli-config.cmake ${PROJECT_BINARY_DIR}/package/mulli-config-version.cmake
  DESTINATION ${config_folder})
# Laid out as in the checkout, so that the manual's links hold.
set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/mulli)
install(FILES LICENSE README.md DESTINATION ${doc_folder})
install(FILES LICENSE RENAME copyright DESTINATION ${doc_folder})  # where Debian looks
install_compressed(${here}/changelog ${doc_folder})
install(DIRECTORY docs DESTINATION ${doc_folder})
install(FILES third_party/NOTICES.md DESTINATION ${doc_folder}/third_party)
# These are compiled in, so no dependency brings their terms.
foreach(package libglm-dev nlohmann-json3-dev libtinyobjloader-dev libimgui-dev libcli11-dev python3-glad)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.copyright DESTINATION ${doc_folder}/third_party
    OPTIONAL)
endforeach()

if(MULLI_BUILD_APP)
  install(TARGETS mulli)
  install(FILES ${here}/mulli.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES ${here}/mulli.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
  install_compressed(${here}/mulli.1 ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${here}/mulli.bash RENAME mulli DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME mulli)
set(CPACK_PACKAGE_CONTACT "The Mulli project <mulli@mulli.invalid>")  # Debian's format needs an address
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "3-D physics sandbox")
set(CPACK_PACKAGE_DESCRIPTION "Build with rigid bodies, cloth, ropes and liquid, change them while they run,
rewind time, and see the forces and the energy. The engine is included as a\nC++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1, libgl1-mesa-dri")  # loaded at run time
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-fork-awesome, fonts-nanum, ffmpeg")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pkg-config, libglm-dev, libhwy-dev, libfmt-dev, libqhull-dev")
include(CPack)
