find_package(hwy REQUIRED)
pkg_check_modules(PROJECT_LIBRARIES REQUIRED IMPORTED_TARGET libcrypto libgit2 libuv libzstd)
find_package(simdjson REQUIRED)

add_room(project foresee_syntax foresee_platform absl::flat_hash_set absl::node_hash_map Threads::Threads)
target_link_libraries(foresee_project PRIVATE hwy::hwy_contrib PkgConfig::PROJECT_LIBRARIES simdjson::simdjson
                                              nlohmann_json::nlohmann_json spdlog::spdlog)
