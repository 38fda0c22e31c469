add_room(platform)
