/* The provider that calls compiled rules, or a compiled fitness. */
#ifndef MLB_COMPILED_H
#define MLB_COMPILED_H
#include "compiler/native/machine.h"
#include "core/fitness.h"
#include "core/rules.h"

typedef struct mlb_compiled mlb_compiled;

/* Start from zeroes, and set the last three fields. */
struct mlb_compiled {
    mlb_machine machine;
    rt_module module;
    rt_node *slots;
    size_t filled, slots_capacity;
    char *start;     /* of the slots, in the arena */
    rt_value goal;   /* nil unless the goal is a state */
    ml_state loaded; /* last; on loan from the engine */
    double *probabilities;
    size_t probabilities_capacity;
    uint64_t calls, failing_call;    /* so far in the job; and the one that a test makes fail */
    bool has_objectives, allows_nan; /* of a fitness: see core/fitness.h */

    /* A call has failed, for the reason in `machine`. With ML_OK, another provider has taken over
     * in `rules` or `fitness`, and the call is made again there. */
    ml_status (*recover)(mlb_compiled *self);
    ml_rules *rules;
    ml_fitness *fitness;
};

extern const ml_rules_ops mlb_compiled_ops;
/* For ml_fitness. */
ml_status mlb_compiled_evaluate(void *self, const void *genes, double *out);

/* Follows each call of compiled code, while it can still fail. */
static inline void mlb_count_call(mlb_compiled *self)
{
    mlb_end_call(&self->machine);
    if (RT_RARELY(++self->calls == self->failing_call))
        mlb_fail(&self->machine.run, MLB_DECLINED, "a test made a call fail");
}

/* Leaves it with no slots and no goal. */
ml_status mlb_compiled_open(mlb_compiled *self, lua_State *L, mlb_build *build);
/* Reads the build's variables from its `objects`, on the stack. It comes next, and fails as
 * mlb_compiled_set_goal does. */
ml_status mlb_compiled_import(mlb_compiled *self, int objects);
/* Where `actions` has effects, a list crosses as it is, and is not asked for again. This one takes
 * `count` items, from `first`, of the Lua table at `table`. */
ml_status mlb_compiled_take_actions(mlb_compiled *self, size_t slot, ml_listing listing, int table,
                                    size_t first, size_t count);
ml_status mlb_compiled_push_actions(mlb_compiled *self, size_t slot);
/* Opens a second provider of the same fitness, for another thread. */
ml_status mlb_compiled_open_copy(mlb_compiled *self, const mlb_compiled *original);
/* Comes before the first load. ML_INVALID when it fails, for the reason in `machine`. */
ml_status mlb_compiled_set_goal(mlb_compiled *self, ml_state goal);
void mlb_compiled_close(mlb_compiled *self);

#endif
