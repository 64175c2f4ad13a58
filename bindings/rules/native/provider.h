/* How a binding gets rules or a fitness for its engine, whoever provides them.
 *
 *     mlb_provider *provider = mlb_provider_for_rules(L, problem, options);
 *     mlb_close_later(L);         or keep it as a user value, for an iterator
 *     mlb_provider_enter(L, -1);  on every entry from Lua
 *     ...
 *     mlb_provider_tick(provider);  before each step of the engine
 *     ...
 *     mlb_provider_report(provider);
 */
#ifndef MLB_PROVIDER_H
#define MLB_PROVIDER_H
#include "core/fitness.h"
#include "core/rules.h"
#include "support/native/codec.h"

typedef struct mlb_provider mlb_provider;

/* Each pushes a closable owner, and reads `compile` from the table at `options`. */

/* `subject` holds `start` and just those rules that this run calls. `start` is the state that the
 * run begins from. */
mlb_provider *mlb_provider_for_rules(lua_State *L, int subject, int options);

typedef struct {
    ml_gene_type type;
    size_t length;
    int64_t least, most; /* of all integer genes */
    bool has_objectives; /* the fitness gives a list */
} mlb_genes;

/* `subject` holds `fitness`, and for symbols the list `alphabet`. For programs, `alphabet` is
 * a program with no code, whose `inputs` and metatable they all get. */
mlb_provider *mlb_provider_for_fitness(lua_State *L, int subject, int options, mlb_genes genes);

/* `subject` holds any of a GA's own `selection`, `crossover` and `mutation`, with `minimize`,
 * `mutation_rate` and `alphabet`. That they cannot be compiled is never an error. */
mlb_provider *mlb_provider_for_operators(lua_State *L, int subject, int options, mlb_genes genes);

/* For a caller that makes the interpreted calls itself: comes before each call. With NULL, it makes
 * that call in Lua. */
struct mlb_compiled *mlb_provider_turn(mlb_provider *provider);
/* The job made so many in Lua before it had a provider. Call it before entering. */
void mlb_provider_count_earlier_calls(mlb_provider *provider, uint64_t calls);

/* Lets the job take up a build that changes the script's variables or tables. Such a build works on
 * copies, which are written back when the calling C function ends. If the script's code runs before
 * that, mlb_provider_leave must come first, and a doubt or a recheck after. Call it before
 * entering.
 */
void mlb_provider_allow_changes(mlb_provider *provider);
/* Writes back now. It costs nothing when there is nothing to write. */
void mlb_provider_leave(mlb_provider *provider);

/* Pushes working values, which must stay where they are until the calling C function returns. */
mlb_provider *mlb_provider_enter(lua_State *L, int owner);

/* As mlb_provider_enter, when nothing of the script's can have changed since the last entry. */
mlb_provider *mlb_provider_resume(lua_State *L, int owner);
/* Whether all the calls since it was entered were compiled and pure. */
bool mlb_provider_has_stayed_pure(const mlb_provider *provider);

ml_rules *mlb_provider_rules(mlb_provider *provider);
ml_fitness *mlb_provider_fitness(mlb_provider *provider);
/* Encodes and decodes with this run's metatables. Encoding ends a loan from the provider. */
mlb_codec *mlb_provider_codec(mlb_provider *provider);
/* Lends the encoding of `start` for as long as the owner lives. */
ml_state mlb_provider_start(const mlb_provider *provider);

/* A moment between two steps, at which another provider may take over. */
void mlb_provider_tick(mlb_provider *provider);
/* As a tick, without the first wait: a worker may have been copied with a build. */
void mlb_provider_look_now(mlb_provider *provider);

/* Whether its calls may change the script's variables or tables, as any interpreted one may. */
bool mlb_provider_writes(const mlb_provider *provider);

/* Other Lua code has run since the last call of a fitness, and may have changed its upvalues. */
void mlb_provider_doubt(mlb_provider *provider);
/* Settles that doubt at once, where workers make the calls and this process only builds. */
void mlb_provider_recheck(mlb_provider *provider);

/* Counts the entry's time toward compiling, for a caller that makes no report. */
void mlb_provider_account(mlb_provider *provider);

/* Sets, in the table on top of the stack, `compiled`: whether compiled code made most of the calls.
 * Sets `why` unless it did, and also finished the job. */
void mlb_provider_report(mlb_provider *provider);

#endif
