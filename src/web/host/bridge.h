/* The program's one way out, to the services of runtime/services.js. */
#ifndef WEB_BRIDGE_H
#define WEB_BRIDGE_H
#include <lauxlib.h>
#include <stdbool.h>

typedef struct {
    const char *bytes;
    size_t size;
} web_string;

/* In bridge.js. The answer, or on failure the reason, is for `free`; its bytes are NULL when there
 * is no memory for them. */
bool web_serve(const char *name, const web_string *strings, int count, web_string *answer);

/* Calls the function that a Lua module gives, with the Lua function serve(name, string...), and
 * leaves its result. */
void web_start_module(lua_State *L, const char *module);

#endif
