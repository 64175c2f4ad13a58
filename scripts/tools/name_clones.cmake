# Before version 19, clang calls a function that is marked ML_VECTORISED NAME.ifunc, where other
# files look for NAME. This renames the public ones in a static library.
# Usage: cmake -DLIBRARY=... -DNM=... -DOBJCOPY=... -P name_clones.cmake
execute_process(COMMAND ${NM} --defined-only ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "ml_[a-z0-9_]+\\.ifunc" clones "${symbols}")
set(renames)
foreach(clone ${clones})
  string(REPLACE .ifunc "" name ${clone})
  if(NOT symbols MATCHES " ${name}\n")
    list(APPEND renames --redefine-sym ${clone}=${name})
  endif()
endforeach()
if(renames)
  execute_process(COMMAND ${OBJCOPY} ${renames} ${LIBRARY} COMMAND_ERROR_IS_FATAL ANY)
endif()
