/* The half of compiled rules that is built into moonlab: what rt_host offers to generated code. */
#ifndef MLB_MACHINE_H
#define MLB_MACHINE_H
#include <setjmp.h>

#include "compiler/runtime/abi.h"
#include "core/state.h"
#include "support/native/keys.h"

/* GCC's own pair costs three stores, where libc's would take a tenth of a search's time.
 * The sanitizers follow only libc's. */
#if defined(__clang__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
typedef jmp_buf mlb_escape;
#define MLB_CATCH(machine) _setjmp((machine)->escape)
#define MLB_THROW(machine) _longjmp((machine)->escape, 1)
#else
typedef void *mlb_escape[5];
#define MLB_CATCH(machine) __builtin_setjmp((machine)->escape)
#define MLB_THROW(machine) __builtin_longjmp((machine)->escape, 1)
#endif

/* Why a compiled call was given up. */
typedef enum {
    MLB_DECLINED,    /* an error, or something that only the interpreter does */
    MLB_OUT_OF_ROOM, /* a larger arena may do */
    MLB_HAS_GAPS,    /* the code guessed that a list has none */
    MLB_MISFIT,      /* a state is not of the type that the code was made for */
    MLB_STARVED,     /* out of memory */
} mlb_failure;

enum { MLB_MOST_METATABLES = 63, MLB_MOST_LIBRARY = 64 };

/* A loaded build. */
typedef struct {
    void *handle;
    const rt_module *module;
    lua_CFunction library[MLB_MOST_LIBRARY];
    size_t arena_size; /* that it has needed so far */
} mlb_build;

extern const mlb_type MLB_BUILD;

typedef struct mlb_remembered mlb_remembered;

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
    char *arena;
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

/* tables.c */
rt_table *mlb_new_table(rt_run *run, unsigned shape, size_t items);
const rt_field *mlb_find_field(const rt_shape *shape, rt_string name);
/* The entry that holds the key, or the empty one where it belongs. */
rt_entry *mlb_probe(const rt_map *map, rt_value key);
rt_value mlb_look_up(rt_run *run, const rt_table *table, rt_value key);
void mlb_store(rt_run *run, rt_table *table, rt_value key, rt_value value);
void mlb_fill(rt_run *run, rt_table *table, rt_int filled, rt_int count, const rt_value *values);
void mlb_extend(rt_run *run, rt_table *table, rt_int filled, const rt_table *source);

/* content.c */
size_t mlb_count_pairs(rt_run *run, const rt_table *table);
int mlb_is_empty(rt_run *run, const rt_table *table);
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
/* As `..` spells it. */
rt_string mlb_float_text(rt_run *run, rt_value number);

#endif
