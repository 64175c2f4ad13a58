/* How an engine sees a problem or a game: a table of functions over a stack of slots.
 *
 * A slot holds one state in the provider's own live form, with its list of actions once they are
 * asked for. A depth-first engine uses slot n at depth n and never encodes a state. A graph search
 * loads slot 0, applies each action and saves slot 1. Filling a slot empties all above it.
 *
 * Any call may fail, or longjmp and never return; afterwards the engine is only freed.
 * Lent bytes last until the next call on the provider. */
#ifndef ML_RULES_H
#define ML_RULES_H
#include "core/state.h"

enum { ML_CHANCE = 0 }; /* the player at a chance state */

/* What a game's engine wants to know of a new position, when the game goes on there. */
typedef enum { ML_ASK_NOTHING, ML_ASK_ESTIMATE, ML_ASK_TURN } ml_question;

/* A move, and the answers about where it leads. Start from the first three fields. */
typedef struct {
    size_t slot, index;
    ml_question question;
    enum { ML_TO_APPLY, ML_TO_END, ML_TO_ASK, ML_TO_LIST } next; /* the call that is due */
    bool over;
    double value; /* the utility, or else any estimate */
    int player;
    size_t count; /* of the actions, unless chance moves */
} ml_advance;

/* Providers check what the rules return: no number is NaN, a cost or a heuristic is not negative,
 * a player is ML_CHANCE or positive, and probabilities add up to 1. */
typedef struct {
    /* `slot` is at most one above the highest that is filled. `state` is not on loan from self. */
    ml_status (*load)(void *self, size_t slot, ml_state state);
    ml_status (*save)(void *self, size_t slot, ml_state *out);
    /* Whether two slots hold equal states. */
    ml_status (*same)(void *self, size_t slot, size_t other, bool *out);

    /* Lists the slot's actions, which are then known by index, from 0. */
    ml_status (*actions)(void *self, size_t slot, size_t *count);
    /* Lends the encoding of a listed action. */
    ml_status (*action)(void *self, size_t slot, size_t index, ml_state *out);
    /* Fills slot + 1 with the result of a listed action. */
    ml_status (*apply)(void *self, size_t slot, size_t index);

    /* Problems. Without the rule: no state is a goal, a step costs 1, the heuristic is 0. */
    ml_status (*goal)(void *self, size_t slot, bool *out);
    /* Of the step just made by apply(slot, index). */
    ml_status (*cost)(void *self, size_t slot, size_t index, double *out);
    ml_status (*heuristic)(void *self, size_t slot, double *out);

    /* Games. Without the rule, the evaluation is 0. */
    ml_status (*player)(void *self, size_t slot, int *out);
    ml_status (*utility)(void *self, size_t slot, bool *over, double *out);
    ml_status (*evaluate)(void *self, size_t slot, double *out);
    /* As `actions`, at a chance state; lends a probability for each. */
    ml_status (*chances)(void *self, size_t slot, size_t *count, const double **probabilities);

    /* The engine has its answer: reports a fault of the rules that was still to be looked for. */
    ml_status (*finish)(void *self);

    /* As `evaluate`, for a rule that gives a list of numbers; lends them. */
    ml_status (*advise)(void *self, size_t slot, size_t *count, const double **numbers);

    /* A short cut, which may be NULL. Adds to `bytes` the encoded results of all `count` listed
     * actions, sets their sizes in `out`, and fills no slot. It may decline, with `*is_done`. */
    ml_status (*results)(void *self, size_t slot, size_t count, ml_buffer *bytes, ml_state *out,
                         bool *is_done);

    /* Does the work of ml_rules_advance in less time. May be NULL. */
    ml_status (*advance)(void *self, ml_advance *move);
} ml_rules_ops;

/* Engines hold a pointer to this and call through ML_RULES, never keeping `ops` or `self`:
 * both change when another provider takes over, which can happen during any call. */
typedef struct {
    const ml_rules_ops *ops;
    void *self;
} ml_rules;

#define ML_RULES(rules, call, ...) ((rules)->ops->call((rules)->self, ##__VA_ARGS__))

/* The calls that make up an advance, from the one that is due. `CALL(name, ...)` makes one. */
#define ML_ADVANCE_BY(CALL, move)                                                                  \
    do {                                                                                           \
        size_t above = (move)->slot + 1;                                                           \
        switch ((move)->next) {                                                                    \
        case ML_TO_APPLY:                                                                          \
            CALL(apply, (move)->slot, (move)->index);                                              \
            (move)->next = ML_TO_END;                                                              \
            __attribute__((fallthrough));                                                          \
        case ML_TO_END:                                                                            \
            CALL(utility, above, &(move)->over, &(move)->value);                                   \
            if ((move)->over || (move)->question == ML_ASK_NOTHING)                                \
                break;                                                                             \
            (move)->next = ML_TO_ASK;                                                              \
            __attribute__((fallthrough));                                                          \
        case ML_TO_ASK:                                                                            \
            if ((move)->question == ML_ASK_ESTIMATE) {                                             \
                CALL(evaluate, above, &(move)->value);                                             \
                break;                                                                             \
            }                                                                                      \
            CALL(player, above, &(move)->player);                                                  \
            (move)->next = ML_TO_LIST;                                                             \
            __attribute__((fallthrough));                                                          \
        case ML_TO_LIST:                                                                           \
            if ((move)->player != ML_CHANCE)                                                       \
                CALL(actions, above, &(move)->count);                                              \
        }                                                                                          \
    } while (0)

/* Makes those calls one by one. */
ml_status ml_rules_advance_in_steps(ml_rules *rules, ml_advance *move);

/* `apply` and `utility`; and then `evaluate`, or `player` and `actions`, as the question says. */
static inline ml_status ml_rules_advance(ml_rules *rules, ml_advance *move)
{
    return rules->ops->advance ? ML_RULES(rules, advance, move)
                               : ml_rules_advance_in_steps(rules, move);
}

/* What has been asked of a slot. */
typedef enum { ML_UNLISTED, ML_LISTED_ACTIONS, ML_LISTED_CHANCES } ml_listing;

/* Gives `next` the list that the old provider has for a slot. */
typedef ml_status (*ml_carry)(void *next, size_t slot, size_t *count);

/* Rebuilds slots 0 to count - 1 of `*rules` in `next`, and then makes `next` the provider.
 * Without `carry`, the rules are asked for each list again. On failure `*rules` is as it was. */
ml_status ml_rules_hand_over(ml_rules *rules, ml_rules next, const ml_listing *listings,
                             size_t count, ml_carry carry);

#endif
