# Finds the libraries. Those that are optional are loaded on first use, through src/platform/library.h.
set(MOONLAB_WITHOUT "" CACHE STRING "Optional libraries to leave out, such as cairo;sndfile, or all")

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(READLINE REQUIRED IMPORTED_TARGET readline)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Debian says lua5.4, FreeBSD lua-5.4, Arch and Alpine lua54 or lua5.4, Fedora and conda-forge plain lua.
set(lua_names lua5.4 lua-5.4 lua54 lua)
find_program(LUA_PROGRAM NAMES ${lua_names} REQUIRED)
find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES ${lua_names} REQUIRED)
# With the static library, callbacks take a quarter less time.
set(lua_files)
foreach(name ${lua_names})
  list(APPEND lua_files lib${name}.a ${name})
endforeach()
find_library(LUA_LIBRARY NAMES ${lua_files} NAMES_PER_DIR PATH_SUFFIXES ${lua_names} REQUIRED)
file(STRINGS ${LUA_INCLUDE_DIR}/lua.h lua_is_54 REGEX "define LUA_VERSION_NUM[ \t]+504")
execute_process(COMMAND ${LUA_PROGRAM} -v OUTPUT_VARIABLE lua_banner ERROR_VARIABLE lua_banner)
if(NOT lua_is_54 OR NOT lua_banner MATCHES "^Lua 5\\.4")
  message(FATAL_ERROR "moonlab needs Lua 5.4, but found ${LUA_PROGRAM} and ${LUA_INCLUDE_DIR}/lua.h. "
                      "Install Lua 5.4, or set LUA_PROGRAM, LUA_INCLUDE_DIR and LUA_LIBRARY.")
endif()

# The name by which the loader knows a library. It changes whenever the headers stop fitting.
function(loader_name library result)
  file(REAL_PATH ${library} file)
  set(${result} ${file} PARENT_SCOPE)
  # The system's default BLIS may be one with threads of its own, so this one keeps its full path.
  if(NOT APPLE AND NOT file MATCHES "/blis-serial/")
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers ERROR_QUIET)
    if(headers MATCHES "SONAME +([^\n]+)")
      set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
    endif()
  endif()
endfunction()

# The Debian package that holds a library here, or nothing on another kind of system.
function(debian_package library result)
  file(REAL_PATH ${library} file)
  string(REGEX REPLACE "^/usr" "*" pattern ${file}) # dpkg knows some by their place in /lib
  execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  set(${result} "${package}" PARENT_SCOPE)
endfunction()

# Only the one source that loads a library sees its headers.
function(include_for source)
  foreach(folder ${ARGN})
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
      set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -isystem${folder})
    endif()
  endforeach()
endfunction()

# optional_library(NAME FILE HEADER SOURCE...) looks for libFILE and its header. Without them, the
# build takes the stand-in of each SOURCE. NAME is for ml_library_load and MOONLAB_WITHOUT.
macro(optional_library name file header)
  find_library(${name}_LIBRARY ${file} PATH_SUFFIXES blis-serial)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${file} blis-serial)
  if(${name}_LIBRARY AND ${name}_INCLUDE_DIR AND NOT ";${MOONLAB_WITHOUT};" MATCHES ";(${name}|all);")
    loader_name(${${name}_LIBRARY} loaded_as)
    if(NOT DEFINED ${name}_PACKAGE) # asking dpkg is slow
      debian_package(${${name}_LIBRARY} package)
      set(${name}_PACKAGE "${package}" CACHE INTERNAL "")
    endif()
    string(APPEND library_table "{\"${name}\", \"${loaded_as}\", \"${${name}_PACKAGE}\"},\n")
    foreach(source ${ARGN})
      include_for(${source} ${${name}_INCLUDE_DIR})
    endforeach()
    list(APPEND library_packages ${${name}_PACKAGE})
  else()
    message(STATUS "Building without the optional library ${name}")
    list(APPEND absent_sources ${ARGN})
  endif()
endmacro()

optional_library(blis blis blis.h src/core/gemm.c)
optional_library(cairo cairo cairo.h src/plot/canvas.c)
optional_library(glib glib-2.0 glib.h src/data/accents.c src/jupyter/signature.c)
optional_library(jpeg jpeg jpeglib.h src/data/picture.c)
optional_library(png png png.h src/data/picture.c)
optional_library(sndfile sndfile sndfile.h src/data/sound.c)
optional_library(zip zip zip.h src/archive/zip.c)
optional_library(expat expat expat.h src/data/xml.c)
optional_library(zmq zmq zmq.h src/jupyter/sockets.c)
if(MOONLAB_PLATFORM STREQUAL linux)
  optional_library(seccomp seccomp seccomp.h src/platform/linux/confine.c)
endif()
# CaDiCaL is C++. A shared one is loaded like the others. Debian's is static, and is linked in with the
# static C++ runtime, since loading the shared runtime would slow every start.
find_library(cadical_LIBRARY cadical)
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8) # cdcl_heap.c has the operators' names for 64 bits
  list(APPEND absent_sources src/logic/propositional/cdcl.c)
elseif(NOT cadical_LIBRARY MATCHES "\\.a$")
  optional_library(cadical cadical ccadical.h src/logic/propositional/cdcl.c)
else()
  find_path(cadical_INCLUDE_DIR ccadical.h)
  find_library(CXX_RUNTIME NAMES libstdc++.a c++ HINTS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})
  if(CXX_RUNTIME AND cadical_INCLUDE_DIR AND NOT ";${MOONLAB_WITHOUT};" MATCHES ";(cadical|all);")
    include_for(src/logic/propositional/cdcl.c ${cadical_INCLUDE_DIR})
    set_property(SOURCE src/logic/propositional/cdcl.c src/logic/propositional/cdcl_heap.c
                 APPEND PROPERTY COMPILE_DEFINITIONS ML_CADICAL_IS_LINKED)
    set(linked_libraries ${cadical_LIBRARY} ${CXX_RUNTIME})
    if(NOT APPLE)
      add_link_options(-static-libgcc LINKER:--exclude-libs=libcadical.a:libstdc++.a:libgcc_eh.a)
    endif()
  else()
    message(STATUS "Building without the optional library cadical")
    list(APPEND absent_sources src/logic/propositional/cdcl.c)
  endif()
endif()
pkg_check_modules(GLIB QUIET glib-2.0) # one of its headers lies beside the library
include_for(src/data/accents.c ${GLIB_INCLUDE_DIRS})
include_for(src/jupyter/signature.c ${GLIB_INCLUDE_DIRS})

file(CONFIGURE OUTPUT libraries.inc CONTENT "${library_table}")
