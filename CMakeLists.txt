cmake_minimum_required(VERSION 3.25)
project(foresee VERSION 0.1.0 LANGUAGES CXX)

option(FORESEE_WERROR "Treat compiler warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${FORESEE_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

# Declares the calling folder's sources as the library foresee_NAME. Further arguments are what it links publicly.
function(add_room name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(foresee_${name} STATIC ${sources})
  target_include_directories(foresee_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(foresee_${name} PUBLIC ${ARGN})
endfunction()

# Each room may use only those before it.
add_subdirectory(lexer)
add_subdirectory(server)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
