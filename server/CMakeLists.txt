find_package(simdjson REQUIRED)
# The header alone: the package's own target would bring OpenSSL and zstd.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)

# The Content-Security-Policy names the page's one script and one style by their digests.
set(page_file ${PROJECT_SOURCE_DIR}/clients/playground/index.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_file})
file(READ ${page_file} page)
foreach(tag script style)
  if(NOT page MATCHES "<${tag}[^>]*>(.*)</${tag}>")
    message(FATAL_ERROR "${page_file} has no <${tag}> element")
  endif()
  string(SHA256 ${tag}_sha256 "${CMAKE_MATCH_1}")
endforeach()
configure_file(playground.cpp.in playground.cpp @ONLY)

add_room(server foresee_lexer foresee_platform simdjson::simdjson)
target_sources(foresee_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/playground.cpp)
target_include_directories(foresee_server SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(foresee_server PRIVATE absl::cleanup absl::str_format absl::strings nlohmann_json::nlohmann_json
                                             spdlog::spdlog Threads::Threads)
target_compile_definitions(foresee_server PRIVATE FORESEE_VERSION="${PROJECT_VERSION}" CPPHTTPLIB_LISTEN_BACKLOG=1024
                                                  "CPPHTTPLIB_RECV_BUFSIZ=size_t(65536)")
