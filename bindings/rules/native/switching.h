/* Moving a job between the interpreter and compiled code. moonlab.compiler.schedule says when. */
#ifndef MLB_SWITCHING_H
#define MLB_SWITCHING_H
#include "compiler/native/compiled.h"
#include "rules/native/genes.h"
#include "rules/native/interpreted.h"
#include "rules/native/ledger.h"

typedef enum { MLB_COMPILE_AUTO, MLB_COMPILE_NOW, MLB_COMPILE_NEVER } mlb_compile_option;

/* The owner's user values. */
enum { MLB_KEPT = 1, MLB_ALPHABET, MLB_JOB, MLB_LOADED, MLB_OBJECTS, MLB_LEDGER, MLB_WHY };

typedef struct mlb_thread_machine mlb_thread_machine;

typedef struct {
    mlb_thread_machine *machines; /* NULL until threads call the fitness */
    int count;
    int failures; /* of batches, in this job */
    ml_alloc *alloc;
} mlb_threads;

struct mlb_provider {
    mlb_compiled compiled; /* first, so that its `recover` finds the rest */
    lua_State *L;
    int owner, objects; /* on the stack; the second is the loaded build's */
    ml_rules rules;
    ml_fitness fitness;
    mlb_interpreted interpreted;
    mlb_lua_fitness lua_fitness;
    bool has_operators; /* in place of a fitness: its `function` is then their table */
    ml_buffer start_bytes;
    ml_state start;
    int start_metatables; /* the first so many of the codec's are those of the start */

    mlb_compile_option option;
    bool entered, is_compiled, is_handing_over;
    uint64_t interpreted_at_entry; /* calls */
    bool has_unfit_actions;        /* the interpreter has listed some that the build cannot hold */
    bool allows_changes;           /* see mlb_provider_allow_changes */
    uint64_t written_calls; /* the compiled calls when the script's variables were last written */
    double next_look;       /* by the clock */
    mlb_ledger *ledger;
    struct {
        double time;
        uint64_t interpreted, compiled;
    } recorded;               /* the clock and the counts of calls, as far as the ledger has them */
    double recheck_debt;      /* the seconds spent on rechecks, less those that compiling saved */
    uint64_t rechecked_calls; /* the compiled calls at the last recheck */
    mlb_forced_switch forced;
    mlb_threads threads;
};

static inline uint64_t mlb_interpreted_calls(const mlb_provider *provider)
{
    return provider->interpreted.calls + provider->lua_fitness.calls;
}

/* Records in the ledger what the job has done since the last time. */
void mlb_update_ledger(mlb_provider *provider);
/* Asks the schedule for a build, and changes to it if there is one. */
void mlb_look_for_build(mlb_provider *provider);
/* Lua code has run, and may have changed what the build takes for constant. */
void mlb_recheck_build(mlb_provider *provider);
/* Does that now, if mlb_provider_doubt has put it off. */
void mlb_settle_doubt(mlb_provider *provider);
/* For mlb_compiled. */
ml_status mlb_recover(mlb_compiled *compiled);

#endif
