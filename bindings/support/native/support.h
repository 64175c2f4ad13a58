/* What every binding needs: the context, errors, checked fields, owners and the run loop. */
#ifndef MLB_SUPPORT_H
#define MLB_SUPPORT_H
#include <lauxlib.h>
#include <lua.h>

#include "core/core.h"
#include "core/pool.h"

/* Lua's headers do not say that these never return, and the compiler and the linter need to know.
 */
/* NOLINTBEGIN(readability-redundant-declaration) */
__attribute__((noreturn)) int(lua_error)(lua_State *L);
__attribute__((noreturn)) int(luaL_error)(lua_State *L, const char *format, ...);
__attribute__((noreturn)) int(luaL_argerror)(lua_State *L, int argument, const char *message);
__attribute__((noreturn)) int(luaL_typeerror)(lua_State *L, int argument, const char *type);
/* NOLINTEND(readability-redundant-declaration) */

/* The entry point of moonlab.native.NAME, which stands in bindings/NAME/native/module.c. */
#define MLB_MODULE(name)                                                                           \
    __attribute__((visibility("default"))) int luaopen_moonlab_native_##name(lua_State *L);        \
    int luaopen_moonlab_native_##name(lua_State *L)

/* context.c: one for each Lua state. It outlives every object. */

/* For tests: see moonlab.native.rules. While `first` is not 0, jobs go one step at a time. */
typedef struct {
    uint64_t first, last;
    bool again;
} mlb_forced_switch;

typedef struct {
    ml_alloc alloc;
    ml_random random; /* the program's generator */
    int threads;      /* the default; 0 until it is looked up */
    size_t reported;  /* of alloc.used, what the collector has been told about */
    ml_pool *pools[ML_MAX_THREADS + 1];
    mlb_forced_switch forced_switch;
} mlb_context;

mlb_context *mlb_context_of(lua_State *L);
ml_alloc *mlb_alloc(lua_State *L);
/* The `seed` in the table at `options`, or else a draw from the program's generator. */
uint64_t mlb_seed(lua_State *L, int options);
int mlb_default_threads(lua_State *L);
/* A pool of the `threads` in the table at `options`; 0 asks for the default. The context owns it.
 */
ml_pool *mlb_pool(lua_State *L, int options);

/* errors.c */

/* The registry's fields for the message and the type of the last error that was recorded. */
#define MLB_LAST_ERROR "moonlab.last_error"
#define MLB_LAST_ERROR_TYPE "moonlab.last_error_type"

/* Records the type of the error on top of the stack: see moonlab.support.errors. */
void mlb_record_error(lua_State *L, const char *type);
/* Whether the value at `problem` is the last error that was recorded. */
bool mlb_is_recorded(lua_State *L, int problem);
/* Whether a function, described by lua_getinfo with "S", is Lua from outside the library. */
bool mlb_is_users(const lua_Debug *frame);
/* Pushes "file:line: " for the nearest caller outside moonlab's library, or "". */
void mlb_push_where(lua_State *L);
/* Raises at that caller. */
_Noreturn void mlb_error(lua_State *L, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* The same, for an error of a type other than "error". */
_Noreturn void mlb_error_as(lua_State *L, const char *type, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Raises at the definition of the function at `function`, when the user wrote it. */
_Noreturn void mlb_error_in(lua_State *L, int function, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Raises unless the status is ML_OK or ML_PAUSED. */
void mlb_check(lua_State *L, ml_status status);
/* The same, with the text of `error` (start it as {0}) when the call wrote one. */
void mlb_check_error(lua_State *L, ml_status status, const ml_error *error);
/* Pushes a value as a short line of text, for a message. */
const char *mlb_show(lua_State *L, int index);
/* Pushes require(module)[name]. */
void mlb_push_library(lua_State *L, const char *module, const char *name);

/* fields.c: fields of an options table. moonlab.support.options has explained any mistake by now;
 * these keep a direct call safe. Each gives `otherwise` for nil, and leaves the stack as it was. */

lua_Integer mlb_integer_field(lua_State *L, int table, const char *name, lua_Integer least,
                              lua_Integer most, lua_Integer otherwise);
double mlb_number_field(lua_State *L, int table, const char *name, double least, double most,
                        double otherwise);
/* A whole number that may be math.huge, which gives UINT64_MAX. */
uint64_t mlb_cap_field(lua_State *L, int table, const char *name, double least, uint64_t otherwise);
bool mlb_boolean_field(lua_State *L, int table, const char *name, bool otherwise);
/* An index into `choices`, which ends with NULL. */
int mlb_choice_field(lua_State *L, int table, const char *name, const char *const *choices,
                     int otherwise);
/* A string argument that can be handed to the system: it holds no zero byte. */
const char *mlb_check_path(lua_State *L, int argument);
/* The same, for a user's file that C is about to read or write. A sweep must know of those, and
 * keeps a function(path, is_written) in this field of the registry. */
#define MLB_FILE_OBSERVER "moonlab.file_observer"
typedef enum { MLB_TO_READ, MLB_TO_WRITE } mlb_file_use;
const char *mlb_check_file(lua_State *L, int argument, mlb_file_use use);

/* These set a field of the table on top of the stack. */
void mlb_set_integer(lua_State *L, const char *name, lua_Integer value);
void mlb_set_number(lua_State *L, const char *name, double value);
void mlb_set_boolean(lua_State *L, const char *name, bool value);
void mlb_set_string(lua_State *L, const char *name, const char *value);
/* Pushes an integer when the value is whole, so that a cost prints as 7 and not as 7.0. */
void mlb_push_number(lua_State *L, double value);

/* objects.c: userdata that own C memory. Create the owner first, and then what it owns. */

typedef struct {
    const char *name; /* of the metatable, such as "moonlab.Dataset" */
    size_t size;      /* of the payload, which starts zeroed */
    int values;       /* user values */
    /* Called at most once, perhaps on a payload that is still zeroed. */
    void (*release)(void *payload, ml_alloc *alloc);
    bool closable; /* has __close: only for objects that scripts never see */
    /* Runs in __close before `release`, and never in __gc. The object is at 1. May be NULL. */
    void (*on_close)(lua_State *L, void *payload);
} mlb_type;

/* Pushes the type's metatable, for adding __index and the like. Scripts cannot reach it. */
void mlb_push_metatable(lua_State *L, const mlb_type *type);
/* Pushes a new object and returns its payload. */
void *mlb_new(lua_State *L, const mlb_type *type);
/* Marks the value on top of the stack as to be closed. Use it in place of lua_toclose. */
void mlb_close_later(lua_State *L);
/* As mlb_new, released when the calling C function returns or raises. Leave it on the stack. */
void *mlb_new_scoped(lua_State *L, const mlb_type *type);
/* Pushes zeroed scratch memory of that same lifetime, counted against the ceiling. */
void *mlb_scratch(lua_State *L, size_t count, size_t size);
/* The payload, or NULL for any other value. */
void *mlb_test(lua_State *L, int index, const mlb_type *type);
void *mlb_object(lua_State *L, int index, const mlb_type *type);
/* As mlb_object, for a call that runs callbacks or changes the object: raises when another such
 * call is under way. Pushes a guard that ends the claim with the calling C function. */
void *mlb_claim(lua_State *L, int index, const mlb_type *type);
/* Tells the collector how much C memory has grown. mlb_new calls it. */
void mlb_report_growth(lua_State *L);

/* run.c */

/* Raises when Ctrl-C was pressed. Cheap enough for every few thousand turns of a loop. */
void mlb_poll(lua_State *L);

typedef struct {
    const char *name; /* for the progress bar; NULL shows none */
    void *self;
    /* Does about `budget` units of work. One unit takes well under 0.1 s. */
    ml_status (*step)(void *self, size_t budget);
    /* Optional. Writes a few words, and returns the share that is done, or -1 when unknown. */
    double (*progress)(void *self, char *text, size_t size);
    double seconds; /* the time limit; 0 for none */
    double elapsed; /* set by mlb_run */
} mlb_job;

/* Steps in slices of a few milliseconds, watching the clock and Ctrl-C, until the step gives
 * something other than ML_PAUSED. Returns that, or ML_TIMEOUT; the job can then go on. */
ml_status mlb_run(lua_State *L, mlb_job *job);

/* For work that cannot pause, but can ask whether to stop. Its job needs no `step`. */
typedef struct {
    lua_State *L;
    mlb_job *job;
    double started, next_bar;
    bool *bar_is_drawn;
} mlb_watch;

/* Starts the clock, and pushes a guard that erases the progress bar when it is closed. */
mlb_watch mlb_watch_start(lua_State *L, mlb_job *job);
/* Whether the time of an mlb_watch is up. It draws the bar, and raises at Ctrl-C. */
bool mlb_watch_is_late(void *watch);

#endif
