# NAME_fuzz.cpp is an entry point for libFuzzer, and the folder NAME holds its seeds and the inputs that once failed.
# An ordinary build replays those; bench/fuzz builds the fuzzers.
find_path(C10_INCLUDE_DIR c10/util/Half.h REQUIRED)

function(add_fuzz_target name)
  add_executable(${name}_fuzz ${name}_fuzz.cpp)
  target_link_libraries(${name}_fuzz PRIVATE ${ARGN})
  if(FORESEE_SANITIZE MATCHES fuzzer)
    target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name}_fuzz PRIVATE replay.cpp)
    file(GLOB inputs CONFIGURE_DEPENDS ${name}/* ../formats/first.*)
    add_test(NAME Replay.${name} COMMAND ${name}_fuzz ${inputs})
  endif()
endfunction()

add_fuzz_target(lexer foresee_lexer)
add_fuzz_target(parser foresee_syntax)
add_fuzz_target(expander foresee_syntax)
add_fuzz_target(corpus foresee_project)
add_fuzz_target(lsp foresee_server nlohmann_json::nlohmann_json spdlog::spdlog)

# Reading a model file takes one header of LibTorch's, and none of its libraries.
add_fuzz_target(model foresee_features nlohmann_json::nlohmann_json)
foreach(source first_format model safetensors weights)
  target_sources(model_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/model/${source}.cpp)
endforeach()
target_include_directories(model_fuzz SYSTEM PRIVATE ${C10_INCLUDE_DIR})
