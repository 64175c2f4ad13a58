/* The half of compiled rules that is built into moonlab: what rt_host offers to generated code. */
#ifndef MLB_MACHINE_H
#define MLB_MACHINE_H
#include <setjmp.h>

#include "compiler/native/collector.h"
#include "compiler/runtime/values.h"
#include "core/state.h"
#include "support/native/keys.h"

/* GCC's own pair costs three stores, where libc's would take a tenth of a search's time.
 * The sanitizers follow only libc's. */
#if defined(__clang__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
typedef jmp_buf mlb_escape;
#define MLB_MARK(escape) _setjmp(escape)
#define MLB_ESCAPE(escape) _longjmp(escape, 1)
#else
typedef void *mlb_escape[5];
#define MLB_MARK(escape) __builtin_setjmp(escape)
#define MLB_ESCAPE(escape) __builtin_longjmp(escape, 1)
#endif

/* As `if`: its statement runs after mlb_fail. The collector looks at the C stack from here down. */
#define MLB_ON_FAILURE(machine)                                                                    \
    (machine)->stack_top = __builtin_frame_address(0);                                             \
    (machine)->undo.is_open = false;                                                               \
    if (MLB_MARK((machine)->escape))

/* Why a compiled call was given up. */
typedef enum {
    MLB_DECLINED,       /* an error, or something that only the interpreter does */
    MLB_ARENA_FULL,     /* a larger arena may do */
    MLB_HAS_GAPS,       /* the code guessed that a list has none */
    MLB_STATE_MISMATCH, /* a state is not of the type that the code was made for */
    MLB_NEEDS_LOG,      /* the code guessed that only new tables are changed */
    MLB_DATA_MISMATCH,  /* the script's data is not of the type that the code was made for */
    MLB_STARVED,        /* out of memory */
} mlb_failure;

/* As Lua knows it: see moonlab.compiler.FailureName. */
const char *mlb_failure_name(mlb_failure failure);

enum { MLB_MOST_METATABLES = 63, MLB_MOST_LIBRARY = 64 };

/* A loaded build. */
typedef struct {
    void *handle;
    const rt_module *module;
    lua_CFunction library[MLB_MOST_LIBRARY], find; /* string.find, if it is among them */
    size_t arena_size;                             /* that it has needed so far */
} mlb_build;

extern const mlb_type MLB_BUILD;

typedef struct mlb_remembered mlb_remembered;
typedef struct mlb_used_net mlb_used_net;

/* A table's value under a key, before a change. With a nil key, a copy of all the table. */
typedef struct {
    rt_table *table;
    rt_value key, value;
} mlb_change;

/* What it takes to undo the latest call. */
typedef struct {
    bool is_open; /* the call has begun, and what called it has not yet come back */
    ml_random random;
    rt_value *variables;
    mlb_change *changes;
    size_t count, capacity;
} mlb_undo;

/* What a whole function has done that cannot be undone. */
typedef struct {
    lua_Integer outputs, to_skip; /* calls that wrote; and those that an earlier try has made */
    lua_Integer readings;         /* of a clock */
} mlb_record;

/* Start from zeroes. */
typedef struct mlb_machine {
    rt_run run;
    mlb_escape escape;
    mlb_failure failure;
    const char *why; /* lent by the build; may be NULL */
    lua_State *L;
    void (*poll)(struct mlb_machine *); /* on a thread, stands in for mlb_poll(L) */
    ml_alloc *alloc;
    mlb_build *build;
    const rt_shape *shapes;
    const rt_outer *outer;
    bool has_effects;
    char *arena;
    mlb_collector *heap; /* in place of the arena */
    const void *stack_top;
    void (*mark_held)(struct mlb_machine *); /* marks what the machine's owner holds; may be NULL */
    mlb_escape *protection;                  /* of the innermost pcall */
    mlb_undo undo;
    mlb_record record;
    bool is_interrupted; /* Lua has raised an error through a call */
    bool has_written;    /* of a whole function: it has begun to write back */
    mlb_used_net *nets;
    int objects;       /* on the stack: the list of the build's objects, which keeps more too */
    rt_value *crossed; /* the tables and closures that have a twin in Lua */
    size_t crossed_count, crossed_capacity;
    bool collates; /* the locale orders strings otherwise than bytewise */

    uint64_t metatable_numbers[MLB_MOST_METATABLES + 1]; /* the run's, by the build's */
    ml_buffer bytes, notes;                              /* of the encoding under way */
    uint64_t tables;
    rt_entry *pairs; /* a stack, for the tables that are being gone through */
    size_t pair_count, pairs_capacity;
    mlb_sort_key *keys;
    size_t keys_capacity;

    const void *program; /* the genes that are being scored, for genetic programming */

    lua_State *own; /* where Lua's functions run: it has no hooks and no script */
    mlb_remembered *remembered;
    rt_string kept_text; /* the long string that `own` has a copy of */
} mlb_machine;

static inline mlb_machine *mlb_machine_of(rt_run *run)
{
    return (mlb_machine *)run;
}

static inline const rt_shape *mlb_shape_of(rt_run *run, const rt_table *table)
{
    return &mlb_machine_of(run)->shapes[table->shape];
}

static inline rt_value mlb_table_value(const rt_table *table)
{
    return rt_tag(RT_TABLE, (rt_bits)table);
}

/* A short string's bytes are in the word itself. */
static inline const char *mlb_bytes_of(const rt_string *string)
{
    return *string & 1 ? (const char *)string + 1 : rt_as_text(*string)->bytes;
}

/* machine.c */
ml_status mlb_machine_open(mlb_machine *machine, lua_State *L, mlb_build *build);
/* Call on every entry from Lua. */
void mlb_machine_enter(mlb_machine *machine, lua_State *L);
/* Call when another thread takes the machine. */
void mlb_machine_use_this_stack(mlb_machine *machine);
void mlb_machine_close(mlb_machine *machine);
_Noreturn void mlb_fail(rt_run *run, mlb_failure failure, const char *why);

#define MLB_RESERVE(run, array, capacity, needed)                                                  \
    do {                                                                                           \
        if (ML_RESERVE(mlb_machine_of(run)->alloc, array, capacity, needed) != ML_OK)              \
            mlb_fail(run, MLB_STARVED, NULL);                                                      \
    } while (0)

/* undo.c */
/* Comes before each call of generated code, after MLB_ON_FAILURE. */
static inline void mlb_begin_call(mlb_machine *machine)
{
    if (RT_LIKELY(!machine->has_effects))
        return;
    mlb_undo *undo = &machine->undo;
    undo->is_open = true;
    undo->count = 0;
    undo->random = *(const ml_random *)machine->run.random;
    for (unsigned i = 0; i < machine->outer->written_count; i++)
        undo->variables[i] = machine->run.variables[i];
    machine->run.call++;
}

void mlb_save(rt_run *run, rt_table *table, rt_value key);
/* Fails if the call has left a table of a state other than it found it. */
void mlb_check_states(rt_run *run);

/* Follows each call of generated code. */
static inline void mlb_end_call(mlb_machine *machine)
{
    if (RT_RARELY(machine->undo.count))
        mlb_check_states(&machine->run);
}

/* Undoes the call that is open, if any. It uses the machine's escape, and keeps its `failure`. */
ml_status mlb_undo_call(mlb_machine *machine);

/* importing.c. Each of these and the next may fail or raise, and needs machine->objects. */
void mlb_import_variables(rt_run *run);
/* Pops a Lua value. Its tables get twins, which keep their identity when they go back. */
rt_value mlb_import(rt_run *run, const rt_slot *slot);
/* Pops a Lua value whose tables are new, and of no more use to Lua. */
rt_value mlb_import_copy(rt_run *run, const rt_slot *slot);

/* exporting.c */
/* Calls mlb_export_variables, under the machine's escape. */
ml_status mlb_write_back(mlb_machine *machine, lua_State *L, int objects);
/* Leaves the script's variables and tables as the code has them. */
void mlb_export_variables(rt_run *run);
/* Pushes the value. Tables that have twins are not brought up to date. */
void mlb_export(rt_run *run, rt_value value);
/* Pushes the values, with new tables for all that are not constants. */
void mlb_export_copies(rt_run *run, const rt_value *values, int count);
void mlb_push_scalar(lua_State *L, const rt_value *value);

/* calling_out.c */
rt_value mlb_call_out(rt_run *run, int call, int count, const rt_value *arguments);

/* predicting.c */
/* Pushes model:predict(row), or gives false to leave that to the model's own method. */
bool mlb_predict(rt_run *run, rt_value model, rt_value row);

/* nets.c */
rt_value mlb_net_forward(rt_run *run, const rt_call_out *call, rt_value inputs);
void mlb_net_set_weights(rt_run *run, const rt_call_out *call, rt_value weights);
/* Puts back the weights that the latest call has set. */
void mlb_restore_nets(mlb_machine *machine);
/* Gives a machine on another thread its own room for the nets that `original` has used so far, and
 * its own weights for those that the code sets. */
ml_status mlb_copy_nets(mlb_machine *copy, const mlb_machine *original);
/* Whether the latest call has set all of those weights. */
bool mlb_has_set_its_nets(const mlb_machine *machine);
void mlb_free_nets(mlb_machine *machine);

/* tables.c */
rt_table *mlb_new_table(rt_run *run, unsigned shape, size_t items);
const rt_field *mlb_find_field(const rt_shape *shape, rt_string name);
/* The entry that holds the key, or the empty one where it belongs. */
rt_entry *mlb_probe(const rt_map *map, rt_value key);
rt_value mlb_look_up(rt_run *run, const rt_table *table, rt_value key);
void mlb_store(rt_run *run, rt_table *table, rt_value key, rt_value value);
/* For a key that is neither an item's nor a field's. */
void mlb_store_in_map(rt_run *run, rt_table *table, rt_value key, rt_value value);
void mlb_fill(rt_run *run, rt_table *table, rt_int filled, rt_int count, const rt_value *values);
void mlb_extend(rt_run *run, rt_table *table, rt_int filled, const rt_table *source);

/* content.c */
size_t mlb_count_pairs(rt_run *run, const rt_table *table);
/* Gives the next pair, in no fixed order, or one with a nil value. `*place` starts at 0. */
rt_entry mlb_next_pair(rt_run *run, const rt_table *table, size_t *place);
/* A copy that shares the tables inside. */
rt_table *mlb_clone_table(rt_run *run, const rt_table *table);
/* Pushes on machine->pairs all but the first `skipped` items, in the order of `pairs`. */
void mlb_push_pairs(rt_run *run, const rt_table *table, size_t skipped);
const rt_value *mlb_sorted_keys(rt_run *run, const rt_table *table);
rt_table *mlb_copy_table(rt_run *run, const rt_table *table);
int mlb_same_content(rt_run *run, rt_value a, rt_value b);

/* encoding.c */
uint8_t *mlb_put_more(rt_run *run, size_t used, size_t more);
uint8_t *mlb_put(rt_run *run, uint8_t *at, rt_value value);
void mlb_note_table(rt_run *run, const rt_table *table);
rt_string mlb_content_key(rt_run *run, rt_value value);

static inline uint8_t *mlb_put_begin(rt_run *run)
{
    mlb_machine *machine = mlb_machine_of(run);
    machine->notes.size = machine->tables = 0;
    return machine->bytes.bytes ? machine->bytes.bytes : mlb_put_more(run, 0, 1);
}

static inline uint8_t *mlb_put_room(rt_run *run, uint8_t *at, rt_bits size)
{
    if (size <= (size_t)(run->bytes_end - at))
        return at;
    return mlb_put_more(run, (size_t)(at - mlb_machine_of(run)->bytes.bytes), size);
}

static inline ml_state mlb_put_end(rt_run *run, uint8_t *at)
{
    mlb_machine *machine = mlb_machine_of(run);
    size_t size = (size_t)(at - machine->bytes.bytes), notes = machine->notes.size;
    if (notes)
        memcpy(mlb_put_room(run, at, notes), machine->notes.bytes, notes);
    return (ml_state){machine->bytes.bytes, (uint32_t)size, (uint32_t)notes};
}

/* decoding.c */
/* Whether the scalar may stand in the slot. A string from a known set becomes that set's own, since
 * such strings are compared by address. */
static inline bool mlb_fit(const rt_slot *slot, rt_value *value)
{
    if (!(slot->kinds & RT_KIND(value->tag)))
        return false;
    if (value->tag == RT_INTEGER)
        return (rt_int)value->bits >= slot->low && (rt_int)value->bits <= slot->high;
    if (value->tag != RT_STRING || !slot->strings)
        return true;
    const rt_string *known = slot->strings;
    while (*known && !rt_same_string(*known, value->bits))
        known++;
    value->bits = *known;
    return *known != 0;
}

rt_value mlb_get_state(rt_run *run, ml_state state);

/* strings.c */
rt_string mlb_string(rt_run *run, const char *bytes, rt_int length);
rt_string mlb_concat(rt_run *run, rt_int count, const rt_value *parts);
rt_string mlb_join(rt_run *run, const rt_table *table, rt_int count, rt_string separator);
int mlb_compare_strings(rt_run *run, rt_string a, rt_string b);

/* library.c */
/* Pushes a table from the C functions of Lua's libraries to their names, such as "math.floor". */
void mlb_push_library_names(lua_State *L);
void mlb_call_library(rt_run *run, int function, int count, const rt_value *arguments, int wanted,
                      rt_value *results);
/* A string, a number or a boolean on a Lua stack; nil for anything else. */
rt_value mlb_scalar_at(rt_run *run, lua_State *L, int index);
/* Call before the memory of strings is used again. */
void mlb_forget_calls(mlb_machine *machine);
/* As `..` spells it. */
rt_string mlb_float_text(rt_run *run, rt_value number);

#endif
