# The libraries that moonlab needs, from their sources. Their own builds would spend minutes on probing the
# compiler, so the few answers that they need are given here.
set(from ${MOONLAB_SOURCES})
set(headers ${PROJECT_BINARY_DIR}/include)

file(GLOB lua ${from}/lua5.4/src/*.c)
list(FILTER lua EXCLUDE REGEX "/luac?\\.c$")
file(CONFIGURE OUTPUT ${headers}/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"wasm32\"\n")
# As one file, so that its functions are inlined into each other. WebAssembly has no computed goto, so a switch is
# quicker than Lua's table of labels.
list(TRANSFORM lua REPLACE ".+" "#include \"\\0\"")
string(JOIN "\n" whole "#define LUA_CORE" "#define LUA_LIB" "#define LUA_COMPAT_5_3" "#define LUA_USE_JUMPTABLE 0"
       "#define ltable_c" "#define lvm_c" ${lua})
file(CONFIGURE OUTPUT lua.c CONTENT "${whole}\n")
set(lua ${PROJECT_BINARY_DIR}/lua.c)

file(GLOB jansson ${from}/jansson/src/*.c)
configure_file(${from}/jansson/android/jansson_config.h ${headers}/jansson_config.h COPYONLY)
file(CONFIGURE OUTPUT ${headers}/jansson_private_config.h CONTENT "#define HAVE_STDINT_H 1\n")

set(expat xmlparse.c xmlrole.c xmltok.c)
list(TRANSFORM expat PREPEND ${from}/expat/expat/lib/)
file(CONFIGURE OUTPUT ${headers}/expat_config.h CONTENT "#define BYTEORDER 1234
#define XML_DEV_URANDOM 1
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_GE 1
#define XML_NS 1
")

file(GLOB zlib ${from}/zlib/*.c)

file(GLOB zip ${from}/libzip/lib/*.c)
list(FILTER zip EXCLUDE REGEX "win32|uwp|crypto_|_aes|bzip2|_xz|zstd")
foreach(bits 8 16 32 64)
  set(ZIP_INT${bits}_T int${bits}_t)
  set(ZIP_UINT${bits}_T uint${bits}_t)
endforeach()
foreach(feature FILENO FSEEKO FTELLO LOCALTIME_R MKSTEMP SNPRINTF STRCASECMP STRDUP STRTOLL STRTOULL
        STDBOOL_H STRINGS_H UNISTD_H)
  set(HAVE_${feature} 1)
endforeach()
set(SIZEOF_OFF_T 8)
set(SIZEOF_SIZE_T 4)
set(LIBZIP_TYPES_INCLUDE "#include <inttypes.h>")
configure_file(${from}/libzip/cmake-config.h.in ${headers}/libzip/config.h)
configure_file(${from}/libzip/cmake-zipconf.h.in ${headers}/zipconf.h)
# Its table of errors is made from lines of zip.h such as: #define ZIP_ER_SEEK 4 /* S Seek error */
file(STRINGS ${from}/libzip/lib/zip.h zip_errors REGEX "^#define ZIP_ER_")
list(TRANSFORM zip_errors REPLACE ".*/\\* (.) .*" "\\1," OUTPUT_VARIABLE zip_types)
list(TRANSFORM zip_errors REPLACE ".*/\\* . (.*) \\*/" "\"\\1\",")
string(JOIN "\n" zip_table "#include \"zipint.h\"" "enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };"
       "const char *const _zip_err_str[] = {" ${zip_errors} "};" "const int _zip_err_type[] = {" ${zip_types} "};"
       "const int _zip_nerr_str = sizeof _zip_err_type / sizeof(int);")
file(CONFIGURE OUTPUT zip_err_str.c CONTENT "${zip_table}\n")
list(APPEND zip ${PROJECT_BINARY_DIR}/zip_err_str.c)
set_source_files_properties(${zip} PROPERTIES INCLUDE_DIRECTORIES ${headers}/libzip)

add_library(libraries STATIC ${lua} ${jansson} ${zlib} ${zip} ${expat})
target_compile_options(libraries PRIVATE -w)
target_compile_definitions(libraries PRIVATE HAVE_STDINT_H HAVE_UNISTD_H)
target_include_directories(libraries SYSTEM PUBLIC ${headers} ${from}/lua5.4/src ${from}/jansson/src ${from}/zlib
                           ${from}/libzip/lib ${from}/xxhash ${from}/expat/expat/lib)

# CaDiCaL is C++. It catches no exception, so it goes with the C++ library that comes built.
if(EXISTS ${from}/cadical)
  enable_language(CXX)
  file(GLOB cadical ${from}/cadical/src/*.cpp)
  list(FILTER cadical EXCLUDE REGEX "/(cadical|mobical|ipasir|signal)\\.cpp$")
  add_library(cadical STATIC ${cadical})
  target_precompile_headers(cadical PRIVATE ${from}/cadical/src/internal.hpp)
  target_compile_options(cadical PRIVATE -w -fno-exceptions)
  target_compile_definitions(cadical PRIVATE NBUILD NDEBUG NTRACING QUIET INTERFACE ML_CADICAL_IS_LINKED)
  target_include_directories(cadical SYSTEM INTERFACE ${from}/cadical/src)
  target_link_libraries(libraries PUBLIC cadical -lc++-noexcept -lc++abi-debug-noexcept)
else()
  set(absent_sources src/logic/propositional/cdcl.c)
endif()
