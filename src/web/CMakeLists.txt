# The program as WebAssembly. scripts/web configures this with Emscripten, and builds the site around it.
cmake_minimum_required(VERSION 3.22)
file(STRINGS ../../CMakeLists.txt declaration REGEX "^project")
string(REGEX MATCH "[0-9.]+" version "${declaration}")
project(moonlab VERSION ${version} LANGUAGES C)

set(MOONLAB_SOURCES "" CACHE PATH "The folder with the sources of Lua and the other libraries")
find_program(LUA_PROGRAM lua5.4 REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_USE_RESPONSE_FILE_FOR_INCLUDES OFF)
# Lua's errors are longjmp, which is quick only on WebAssembly's own exceptions.
add_compile_options(-O2 -msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -fno-math-errno)
add_compile_definitions(_GNU_SOURCE)

include(libraries.cmake)
include(../../scripts/tools/sources.cmake)

list(TRANSFORM engine_sources REPLACE "/src/data/accents.c$" "/src/web/host/accents.c")
leave_out_absent(engine_sources src/plot/canvas.c src/data/sound.c src/data/picture.c src/core/gemm.c
                 src/jupyter/sockets.c src/jupyter/signature.c ${absent_sources})
file(GLOB web_sources CONFIGURE_DEPENDS host/*.c ../platform/web/*.c)
set(shared_sources host/heap.c host/interrupt.c host/main.c host/state.c platform/common/descriptors.c
    platform/common/files.c platform/common/machine.c platform/posix/blocks.c platform/posix/confine.c
    platform/posix/lock.c)
list(TRANSFORM shared_sources PREPEND ${moonlab_root}/src/)
embed_library(${LUA_PROGRAM})
list(FILTER binding_sources EXCLUDE REGEX "/bindings/plot/native/")

add_library(program OBJECT ${engine_sources} ${binding_sources} ${shared_sources} ${web_sources}
            ${PROJECT_BINARY_DIR}/embedded.c)
target_include_directories(program PRIVATE ${moonlab_root}/src ${moonlab_root}/bindings)
target_compile_definitions(program PRIVATE MOONLAB_VERSION="${PROJECT_VERSION}")
target_compile_options(program PRIVATE -Wall -Wextra -Wno-missing-field-initializers -Wno-pass-failed -fopenmp-simd)
target_link_libraries(program PUBLIC libraries)

# Both links give the same .wasm, each with its own loader. Only -O1 links, since conda-forge's
# Binaryen is older than its Emscripten needs for more. The C library is the one that comes
# built, with its assertions on, since building the other would take a minute.
function(add_loader name)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE program)
  set(bridge ${PROJECT_SOURCE_DIR}/host/bridge.js)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${bridge} LINKER_LANGUAGE C)
  target_link_options(${name} PRIVATE -O1 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm --js-library=${bridge}
      -sDEFAULT_TO_CXX=0 -nolibc -lc-debug -ldlmalloc
      -sMODULARIZE -sINVOKE_RUN=0 -sEXIT_RUNTIME -sASSERTIONS=0 -sDYNAMIC_EXECUTION=0
      -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sINITIAL_HEAP=16MB LINKER:--stack-first LINKER:--wrap=__divtf3
      -sEXPORTED_FUNCTIONS=_main,_web_obey -sEXPORTED_RUNTIME_METHODS=FS,callMain ${ARGN})
endfunction()
add_loader(worker -sENVIRONMENT=worker)
add_loader(command -sENVIRONMENT=node -sNODERAWFS)

configure_file(${EMSCRIPTEN_ROOT_PATH}/LICENSE emscripten-licence.txt COPYONLY)
configure_file(${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl/COPYRIGHT musl-licence.txt COPYONLY)
configure_file(${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT libcxx-licence.txt COPYONLY)
