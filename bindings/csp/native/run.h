/* What the files of moonlab.native.csp share. A run is made from a model, as moonlab.csp.model
 * builds it, and a table of options. */
#ifndef MLB_CSP_RUN_H
#define MLB_CSP_RUN_H
#include "csp/model.h"
#include "rules/native/provider.h"

/* The stack during a call. A run keeps the first two, and its provider, as user values. */
enum { MLB_CSP_MODEL = 1, MLB_CSP_OPTIONS, MLB_CSP_RUN };
enum { MLB_CSP_PROVIDER = 3 };

/* The user's tests. They get a provider, which compiles them, once they have been called often. */
typedef struct {
    lua_State *L;
    const ml_csp_model *model;
    int relations;    /* on the stack */
    uint8_t *answers; /* by relation: the kinds of value that it has returned */
    bool may_compile, must_compile;
    const char *why; /* there is no provider */
    mlb_provider *provider;
    uint64_t ticked; /* the calls that had been made at the provider's last tick */
    int64_t *genes;  /* the argument of the compiled function; then each relation's own starts */
    size_t length;   /* of each of those */
} mlb_csp_tests;

/* model.c */

/* Fills a zeroed model from the table at MLB_CSP_MODEL. */
void mlb_csp_read_model(lua_State *L, ml_csp_model *model);
/* Item `nth`, from 0, of the list at `list`: a whole number from `least` to ML_CSP_MOST. */
uint32_t mlb_csp_index_at(lua_State *L, int list, size_t nth, uint32_t least);
/* Pushes a field that must be a table, and gives its place on the stack. */
int mlb_csp_push_list(lua_State *L, int table, const char *name);

/* tests.c */

/* Makes `tests` the tester of `model`. */
void mlb_csp_tests_open(mlb_csp_tests *tests, lua_State *L, ml_csp_model *model);
/* On every entry from Lua, and whenever they want a provider. It pushes working values. */
void mlb_csp_tests_enter(mlb_csp_tests *tests, lua_State *L);
bool mlb_csp_tests_want_provider(const mlb_csp_tests *tests);
/* As lua_call with one result, for script code that may share variables with compiled tests. */
void mlb_csp_tests_call(const mlb_csp_tests *tests, int arguments);
/* Before each step of the engine. */
void mlb_csp_tests_tick(mlb_csp_tests *tests);
/* Sets `compiled`, `why` and `silent` in the table on top of the stack, if there are tests. */
void mlb_csp_tests_report(const mlb_csp_tests *tests);
void mlb_csp_tests_free(mlb_csp_tests *tests, ml_alloc *alloc);

#endif
