/* What the files of moonlab.native.prob share. Variables, values, states and symbols count from 1
 * in arguments and results, and from 0 in events. */
#ifndef MLB_PROB_H
#define MLB_PROB_H
#include "prob/elimination.h"
#include "support/native/tracer.h"

/* Every long call is call(subject, settings). */
enum { MLB_PROB_SUBJECT = 1, MLB_PROB_SETTINGS };

typedef struct {
    lua_State *L;
    ml_arena arena;
    /* Events go to the function in the setting `listener`, which may answer "stop" to end the run,
     * or "enough" to hear no more. Without a listener this is NULL. */
    const ml_trace *trace;
    ml_bn_elimination elimination; /* the one engine that must be closed */

    ml_trace relay;
    mlb_tracer tracer;
    bool has_heard_enough;
} mlb_prob_run;

/* It lasts until the calling C function ends. Leave what it pushes on the stack. */
mlb_prob_run *mlb_prob_open(lua_State *L);

/* Runs the job and pushes the result's table, with a `reason` when it ended early. Gives
 * the job's status, and raises for a lack of memory. */
ml_status mlb_prob_finish(lua_State *L, mlb_job job);

/* The length of the list at `index`, which must be at most `most`. */
size_t mlb_prob_length(lua_State *L, int index, size_t most);
/* An item of the list at `list`. It must be from 1 to `most`, and is given counting from 0. */
uint32_t mlb_prob_index_at(lua_State *L, int list, size_t place, size_t most);
/* Copies a list of chances into every `stride`th entry, and gives their sum. NaN when the value on
 * top of the stack is no such list. */
double mlb_prob_read_chances(lua_State *L, double *chances, size_t count, size_t stride);
/* Pushes every `stride`th entry as a list of doubles. */
void mlb_prob_push_chances(lua_State *L, const ml_chance *chances, size_t count, size_t stride);

const ml_bn *mlb_check_bn(lua_State *L, int index);

/* Each adds its functions to the table on top of the stack. */
void mlb_open_bayes_nets(lua_State *L);
void mlb_open_bayes_queries(lua_State *L);
void mlb_open_markov_models(lua_State *L);

#endif
