set(skipped 77)

# Each unit/**/NAME_test.c is a Check program. Those who only build moonlab need no Check.
pkg_check_modules(CHECK IMPORTED_TARGET check)
if(CHECK_FOUND)
  add_library(unit_main OBJECT unit/main.c)
  target_include_directories(unit_main PUBLIC unit)
  target_link_libraries(unit_main PUBLIC engines PkgConfig::CHECK)
  file(GLOB_RECURSE units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*_test.c)
else()
  add_test(NAME unit/needs_the_library_check COMMAND ${CMAKE_COMMAND} -E false)
endif()
foreach(source ${units})
  string(REPLACE "_test.c" "" name ${source})
  string(REPLACE "/" "_" program ${name})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE unit_main)
  set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON) # a loaded CaDiCaL looks for `new` there
  add_test(NAME ${name} COMMAND ${program})
endforeach()

# Generated C must give no warning, but for the endless recursions that tests write. Clang ignores some of GCC's options.
set(settings XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache MOONLAB_SANITIZE=${MOONLAB_SANITIZE}
    "MOONLAB_CFLAGS=-Wall -Werror -Wno-infinite-recursion -Wno-unused-command-line-argument -Wno-ignored-optimization-argument"
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt:print_suppressions=0)

# Each NAME_spec.lua is a busted file, run inside moonlab.
file(GLOB_RECURSE specs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_spec.lua)
list(FILTER specs EXCLUDE REGEX "^slow/") # only CI runs those
foreach(spec ${specs})
  string(REPLACE "_spec.lua" "" name ${spec})
  add_test(NAME ${name} COMMAND moonlab tests/run.lua tests/${spec}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE ${skipped}
                                          ENVIRONMENT "${settings}")
endforeach()

# What this build may not use: the other platform and the stand-ins. The linter needs their flags.
file(GLOB_RECURSE unused_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.c)
list(FILTER unused_sources INCLUDE REGEX "/src/platform/(linux|posix)/|/absent/[^/]*$")
list(REMOVE_ITEM unused_sources ${engine_sources})
add_library(unused OBJECT EXCLUDE_FROM_ALL ${unused_sources})
target_compile_definitions(unused PRIVATE _GNU_SOURCE)
target_link_libraries(unused PRIVATE engines)

# It links only with MOONLAB_FUZZ, and is always listed so that the linter knows its flags.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.c)
target_link_libraries(fuzzer PRIVATE bindings ${LUA_LIBRARY})
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
