find_package(simdutf REQUIRED)
find_program(RE2C re2c REQUIRED)

add_custom_command(
  OUTPUT scanner.cpp
  COMMAND ${RE2C} -W -Werror --no-generation-date -o scanner.cpp ${CMAKE_CURRENT_SOURCE_DIR}/scanner.re
  DEPENDS scanner.re)

add_room(lexer)
target_sources(foresee_lexer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/scanner.cpp)
target_link_libraries(foresee_lexer PRIVATE simdutf::simdutf)
