find_package(GTest REQUIRED)
include(GoogleTest)

# Builds the sources in tests/NAME as the program NAME_test. Further arguments are what it links.
function(add_room_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  target_compile_definitions(${name}_test PRIVATE FORESEE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Tests compile several times faster without optimisation, and spend their time in the rooms.
  target_compile_options(${name}_test PRIVATE -O0)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

add_room_test(lexer foresee_lexer)
add_room_test(server foresee_server nlohmann_json::nlohmann_json spdlog::spdlog)
add_room_test(syntax foresee_syntax)
target_compile_definitions(syntax_test PRIVATE FORESEE_COMPILER="${CMAKE_CXX_COMPILER}")
add_room_test(project foresee_project)
add_room_test(features foresee_features)
add_subdirectory(fuzz)
# What users have stored is tested on these files, so none may ever change.
add_test(NAME Formats.AreNeverRewritten COMMAND sha256sum --check SHA256SUMS
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/formats)

if(NOT FORESEE_NETWORK)
  return()
endif()
find_package(Torch REQUIRED)
add_room_test(model foresee_model torch)
add_room_test(engine foresee_engine)

add_room_test(cli foresee_server nlohmann_json::nlohmann_json)
add_dependencies(cli_test foresee_cli)
find_program(CURL curl REQUIRED)
target_compile_definitions(cli_test PRIVATE FORESEE_PROGRAM="$<TARGET_FILE:foresee_cli>" FORESEE_CURL="${CURL}")
