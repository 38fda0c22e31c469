add_room(platform)
target_link_libraries(foresee_platform PRIVATE absl::cleanup absl::str_format)
