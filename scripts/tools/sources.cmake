# The sources that every build has, whatever its platform and host. The browser's build includes this too.
get_filename_component(moonlab_root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS RELATIVE ${moonlab_root} ${moonlab_root}/src/*.c)
list(FILTER engine_sources EXCLUDE REGEX "^src/(host|platform|web)/|/absent/")
list(TRANSFORM engine_sources PREPEND ${moonlab_root}/)
file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS ${moonlab_root}/bindings/*.c)

# leave_out_absent(LIST src/FOLDER/NAME.c...) replaces files whose library is absent with their
# stand-ins, src/FOLDER/absent/NAME.c.
function(leave_out_absent sources)
  foreach(source ${ARGN})
    if(${moonlab_root}/${source} IN_LIST ${sources})
      string(REGEX REPLACE "/([^/]*)$" "/absent/\\1" stand_in ${source})
      list(REMOVE_ITEM ${sources} ${moonlab_root}/${source})
      list(APPEND ${sources} ${moonlab_root}/${stand_in})
    endif()
  endforeach()
  set(${sources} ${${sources}} PARENT_SCOPE)
endfunction()

# embed_library(LUA) adds the rule for embedded.c in the build folder, which holds the Lua library
# and the list of C modules. bindings/NAME/native/module.c is moonlab.native.NAME.
function(embed_library lua)
  set(natives ${binding_sources})
  list(FILTER natives INCLUDE REGEX "/native/module.c$")
  list(TRANSFORM natives REPLACE "^.*/([^/]*)/native/module.c$" "\\1")
  list(JOIN natives "," natives)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${moonlab_root}
       ${moonlab_root}/bindings/* ${moonlab_root}/scripts/*)
  list(FILTER files EXCLUDE REGEX "/native/|^scripts/(assignments/|tools/|[^/]*$)|/[.#]|~$")
  # Compiled rules draw their random numbers with this text.
  list(APPEND files src/core/random.h)
  list(TRANSFORM files PREPEND ${moonlab_root}/ OUTPUT_VARIABLE paths)
  add_custom_command(
    OUTPUT embedded.c
    COMMAND ${lua} ${moonlab_root}/scripts/tools/embed.lua embedded.c ${moonlab_root} ${natives} ${files}
    DEPENDS ${moonlab_root}/scripts/tools/embed.lua ${paths}
    COMMENT "Embedding the Lua library"
    VERBATIM)
endfunction()
