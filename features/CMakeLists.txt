add_room(features foresee_project absl::str_format)
