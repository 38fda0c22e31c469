find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
pkg_check_modules(LIBEDIT REQUIRED IMPORTED_TARGET libedit)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(foresee_cli ${sources})
target_link_libraries(foresee_cli PRIVATE foresee_engine foresee_server CLI11::CLI11 absl::str_format indicators::indicators
                                      nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::LIBEDIT)
target_compile_definitions(foresee_cli PRIVATE FORESEE_VERSION="${PROJECT_VERSION}")
set_target_properties(foresee_cli PROPERTIES OUTPUT_NAME foresee RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The program looks for its model in ../share/foresee, in the build folder as when it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/weights ${PROJECT_BINARY_DIR}/share/foresee SYMBOLIC)
file(CREATE_LINK bin/foresee ${PROJECT_BINARY_DIR}/foresee SYMBOLIC)

set_target_properties(foresee_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS foresee_cli DESTINATION bin)
install(FILES ${PROJECT_SOURCE_DIR}/weights/model.safetensors DESTINATION share/foresee)
install(FILES ${PROJECT_SOURCE_DIR}/packaging/foresee@.service DESTINATION share/systemd/user)
