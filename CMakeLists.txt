cmake_minimum_required(VERSION 3.22)
project(moonlab VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Search, games, learning and evolution, scripted in Lua")

include(CTest)
set(MOONLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(usual_platform posix)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(usual_platform linux)
endif()
set(MOONLAB_PLATFORM ${usual_platform} CACHE STRING "The folder of src/platform to build: linux or posix")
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
if(MOONLAB_PLATFORM STREQUAL linux)
  add_compile_definitions(_GNU_SOURCE)
endif()
add_compile_definitions(MOONLAB_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
                    -fno-math-errno -fopenmp-simd $<$<BOOL:${MOONLAB_WERROR}>:-Werror>)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  add_compile_options(-Wno-pass-failed) # `omp simd` is a hint, which clang need not take
endif()
if(APPLE)
  add_compile_definitions(_REENTRANT) # for lgamma_r
else()
  add_link_options(LINKER:--as-needed)
endif()
if(MOONLAB_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${MOONLAB_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MOONLAB_SANITIZE})
endif()
if(MOONLAB_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(scripts/tools/sources.cmake)
include(scripts/tools/libraries.cmake)

# Engines: plain C, with no Lua header in reach.
file(GLOB platform_sources CONFIGURE_DEPENDS src/platform/common/*.c src/platform/${MOONLAB_PLATFORM}/*.c)
list(APPEND engine_sources ${platform_sources})
leave_out_absent(engine_sources ${absent_sources})
add_library(engines STATIC ${engine_sources})
target_include_directories(engines PUBLIC src)
target_include_directories(engines SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(engines PUBLIC ZLIB::ZLIB Iconv::Iconv PkgConfig::JANSSON
                                     Threads::Threads ${linked_libraries} ${CMAKE_DL_LIBS} m)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_libraries(engines PUBLIC rt) # timers have a library of their own before glibc 2.34
endif()
if(MOONLAB_PLATFORM STREQUAL posix AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  # What other systems offer by default: POSIX and a few BSD calls such as wait4, but none of GNU's.
  target_compile_definitions(engines PRIVATE _XOPEN_SOURCE=700 _DEFAULT_SOURCE)
endif()
set_property(SOURCE src/platform/common/library.c PROPERTY INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR})
if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 19 AND NOT APPLE)
  add_custom_command(TARGET engines POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:engines> -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY}
            -P ${PROJECT_SOURCE_DIR}/scripts/tools/name_clones.cmake)
endif()

# The vectoriser moves tagged values through memory, which stalls.
file(GLOB machine_sources CONFIGURE_DEPENDS bindings/compiler/native/*.c)
set_property(SOURCE ${machine_sources} PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)

# Bindings, with the Lua library embedded.
embed_library(${LUA_PROGRAM})
add_library(bindings OBJECT ${binding_sources} ${PROJECT_BINARY_DIR}/embedded.c)
target_include_directories(bindings PRIVATE bindings)
target_include_directories(bindings SYSTEM PUBLIC ${LUA_INCLUDE_DIR})
target_link_libraries(bindings PUBLIC engines)

file(GLOB host_sources CONFIGURE_DEPENDS src/host/*.c)
add_executable(moonlab ${host_sources})
target_link_libraries(moonlab PRIVATE bindings ${LUA_LIBRARY} PkgConfig::READLINE)
set_target_properties(moonlab PROPERTIES ENABLE_EXPORTS ON) # C modules find Lua in the program

# The same modules for stock lua5.4, which supplies Lua itself.
add_library(module MODULE)
target_link_libraries(module PRIVATE bindings)
set_target_properties(module PROPERTIES PREFIX "" OUTPUT_NAME moonlab)
if(APPLE)
  target_link_options(module PRIVATE LINKER:-undefined,dynamic_lookup)
else()
  # Closing a Lua state unloads its libraries before the last finalisers have run.
  target_link_options(module PRIVATE LINKER:-z,nodelete)
  if(library_table MATCHES cadical)
    # Only a library that is loaded with the module finds the module's `new` and `delete`.
    target_link_libraries(module PRIVATE -Wl,--no-as-needed ${cadical_LIBRARY} -Wl,--as-needed)
  endif()
endif()

include(scripts/tools/install.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
