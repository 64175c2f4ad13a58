cmake_minimum_required(VERSION 3.22)
project(moonlab VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Search, games, learning and evolution, scripted in Lua")

include(CTest)
set(MOONLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(MOONLAB_FUZZ "Build the fuzzer, which needs clang" OFF)
option(MOONLAB_WERROR "Treat warnings as errors" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11) # as gnu11, which lets products and sums fuse
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_SKIP_RPATH ON) # a path that CMake pads for installing would search the working folder
add_compile_definitions(_GNU_SOURCE MOONLAB_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
                    -fno-math-errno -fopenmp-simd $<$<BOOL:${MOONLAB_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)
if(MOONLAB_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${MOONLAB_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MOONLAB_SANITIZE})
endif()
if(MOONLAB_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(LUA REQUIRED lua5.4)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(READLINE REQUIRED IMPORTED_TARGET readline)
# Loaded on first use: only their headers are needed here.
pkg_check_modules(ON_DEMAND REQUIRED cairo glib-2.0 libpng libjpeg sndfile libseccomp libzip expat)
find_program(LUA_PROGRAM lua5.4 REQUIRED)
# Callbacks take a quarter less time than with the shared library.
find_library(LUA_STATIC liblua5.4.a REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(BLIS_LIBRARY blis PATH_SUFFIXES blis-serial REQUIRED)
find_path(BLIS_INCLUDE blis.h PATH_SUFFIXES blis-serial REQUIRED)

# Engines: plain C, with no Lua header in reach.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/src/host/[^/]*$")
add_library(engines STATIC ${engine_sources})
target_include_directories(engines PUBLIC src)
target_include_directories(engines SYSTEM PUBLIC ${BLIS_INCLUDE} ${ON_DEMAND_INCLUDE_DIRS})
target_link_libraries(engines PUBLIC ${CSV_LIBRARY} ZLIB::ZLIB PkgConfig::JANSSON
                                     Threads::Threads ${CMAKE_DL_LIBS} m)

# By its full path, since the system's default BLIS may be one with threads of its own.
file(REAL_PATH ${BLIS_LIBRARY} blis_file)
set_property(SOURCE src/core/gemm.c PROPERTY COMPILE_DEFINITIONS MOONLAB_BLIS="${blis_file}")

# Bindings, with the Lua library embedded. NAME/native/module.c is moonlab.native.NAME.
file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS bindings/*.c)
set(natives ${binding_sources})
list(FILTER natives INCLUDE REGEX "/native/module.c$")
list(TRANSFORM natives REPLACE "^.*/([^/]*)/native/module.c$" "\\1")
list(JOIN natives "," natives)
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} bindings/* scripts/*)
list(FILTER embedded EXCLUDE REGEX "/native/|^scripts/(assignments/|tools/|[^/]*$)|/[.#]|~$")
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded.c
  COMMAND ${LUA_PROGRAM} ${PROJECT_SOURCE_DIR}/scripts/tools/embed.lua embedded.c
          ${PROJECT_SOURCE_DIR} ${natives} ${embedded}
  DEPENDS scripts/tools/embed.lua ${embedded_paths}
  COMMENT "Embedding the Lua library"
  VERBATIM)
add_library(bindings OBJECT ${binding_sources} ${PROJECT_BINARY_DIR}/embedded.c)
target_include_directories(bindings PRIVATE bindings)
target_include_directories(bindings SYSTEM PUBLIC ${LUA_INCLUDE_DIRS})
target_link_libraries(bindings PUBLIC engines)

file(GLOB host_sources CONFIGURE_DEPENDS src/host/*.c)
add_executable(moonlab ${host_sources})
target_link_libraries(moonlab PRIVATE bindings ${LUA_STATIC} PkgConfig::READLINE)
# C modules find Lua in the program. Ctrl-C needs to know which coroutine runs.
target_link_options(moonlab PRIVATE LINKER:-E LINKER:--wrap=lua_resume)

# The same modules for stock lua5.4, which supplies Lua itself.
add_library(module MODULE)
target_link_libraries(module PRIVATE bindings)
set_target_properties(module PROPERTIES PREFIX "" OUTPUT_NAME moonlab)
# Closing a Lua state unloads its libraries before the last finalisers have run.
target_link_options(module PRIVATE LINKER:-z,nodelete)

include(scripts/tools/install.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
