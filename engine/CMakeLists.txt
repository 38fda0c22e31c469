add_room(engine foresee_model)
target_link_libraries(foresee_engine PRIVATE spdlog::spdlog)
