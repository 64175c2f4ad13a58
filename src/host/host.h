/* The parts of the program. Lua sees their functions as the module moonlab.host. */
#ifndef ML_HOST_H
#define ML_HOST_H
#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>

/* state.c */
/* An empty state, or NULL when there is no memory. */
lua_State *host_new_state(void);
/* It may raise, so call it in protected mode. */
void host_open_libraries(lua_State *L);

/* heap.c: a lua_Alloc for the program's one state. It takes no user data. */
void *host_allocate(void *unused, void *block, size_t old_size, size_t size);
int host_limit_heap(lua_State *L);

/* interrupt.c */
/* With NULL, Ctrl-C just ends the process. */
void host_catch_interrupts(lua_State *L);
/* Whether Ctrl-C was pressed. Forgets it. */
bool host_take_interrupt(lua_State *L);
int host_protect(lua_State *L);

/* console.c */
int host_read_line(lua_State *L);
int host_open_history(lua_State *L);
int host_remember(lua_State *L);

#endif
