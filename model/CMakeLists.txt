find_package(hwy REQUIRED)
find_package(Torch REQUIRED)
if(TARGET caffe2::mkl)
  # These would end up as junk in the program's rpath.
  set_target_properties(caffe2::mkl PROPERTIES INTERFACE_LINK_DIRECTORIES "")
endif()

add_room(model foresee_features)
target_link_libraries(foresee_model PRIVATE torch absl::str_format hwy::hwy nlohmann_json::nlohmann_json spdlog::spdlog)
