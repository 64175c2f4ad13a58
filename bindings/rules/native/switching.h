/* Moving a job between the interpreter and compiled code. moonlab.compiler.schedule says when. */
#ifndef MLB_SWITCHING_H
#define MLB_SWITCHING_H
#include "compiler/native/compiled.h"
#include "rules/native/genes.h"
#include "rules/native/interpreted.h"

typedef enum { MLB_COMPILE_AUTO, MLB_COMPILE_NOW, MLB_COMPILE_NEVER } mlb_compile_option;

/* The owner's user values. */
enum { MLB_KEPT = 1, MLB_ALPHABET, MLB_JOB, MLB_LOADED, MLB_WHY };

struct mlb_provider {
    mlb_compiled compiled; /* first, so that its `recover` finds the rest */
    lua_State *L;
    int owner; /* on the stack */
    ml_rules rules;
    ml_fitness fitness;
    mlb_interpreted interpreted;
    mlb_lua_fitness lua_fitness;
    ml_buffer start_bytes;
    ml_state start;

    mlb_compile_option option;
    bool entered, is_compiled, is_handing_over;
    double began, next_look;   /* by the clock: this stretch of interpreting, and the next look */
    double counted;            /* when the schedule last heard how long the interpreter has run */
    double evaluation_seconds; /* of a fitness, interpreted */
    double overdraft;          /* the seconds spent on rechecks, less those that compiling saved */
};

/* Asks the schedule for a build, and changes to it if there is one. */
void mlb_look_for_build(mlb_provider *provider);
/* Lua code has run, and may have changed what the build takes for constant. */
void mlb_recheck_build(mlb_provider *provider);
/* For mlb_compiled. */
ml_status mlb_recover(mlb_compiled *compiled);

#endif
