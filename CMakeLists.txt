cmake_minimum_required(VERSION 3.25)
project(foresee VERSION 0.1.0 LANGUAGES CXX)

option(FORESEE_WERROR "Treat compiler warnings as errors" OFF)
option(FORESEE_NETWORK "Build the rooms that need LibTorch, and so the program" ON)
set(FORESEE_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${FORESEE_WERROR}>:-Werror>)

# conda's compiler keeps these under names that CMake does not look for, and the system may have none.
foreach(tool ar ranlib strip)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-prog-name=${tool} OUTPUT_VARIABLE found
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(TOUPPER ${tool} name)
  if(IS_ABSOLUTE "${found}")
    set(CMAKE_${name} "${found}")
  endif()
endforeach()

if(FORESEE_SANITIZE)
  # Abseil's tables must keep the layout of its library, which is built without sanitizers.
  add_compile_options(-fsanitize=${FORESEE_SANITIZE} -fno-sanitize-recover=all -U__SANITIZE_ADDRESS__ -DNDEBUG_SANITIZER
                      -D_GLIBCXX_ASSERTIONS)
  # With these, GCC cannot compile Abseil's constant comparisons of pointers. A null access still faults.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute>")
  if(FORESEE_SANITIZE MATCHES undefined AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    add_compile_options(-fsanitize=float-cast-overflow) # Part of `undefined` for Clang only.
  endif()
  add_link_options(-fsanitize=${FORESEE_SANITIZE})
endif()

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
add_subdirectory(platform)
add_subdirectory(lexer)
add_subdirectory(syntax)
add_subdirectory(project)
add_subdirectory(features)
add_subdirectory(server)
if(FORESEE_NETWORK)
  add_subdirectory(model)
  add_subdirectory(engine)
  add_subdirectory(cli)
  add_subdirectory(bench)
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
