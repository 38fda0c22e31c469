add_room(features foresee_project)
