add_room(server foresee_lexer)
target_link_libraries(foresee_server PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(foresee_server PRIVATE FORESEE_VERSION="${PROJECT_VERSION}")
