/* The provider that calls a problem's or a game's Lua functions. */
#ifndef MLB_INTERPRETED_H
#define MLB_INTERPRETED_H
#include "core/rules.h"
#include "support/native/codec.h"
#include "support/native/rule_names.h"

extern const char *const mlb_rule_names[MLB_RULE_COUNT];

typedef struct {
    size_t offset; /* of the state's encoding, in `encodings` */
    uint32_t size, notes;
    size_t first_action, action_count; /* in the table of actions */
    ml_listing listing;
} mlb_slot;

/* Lives inside an owner, which keeps the table that mlb_interpreted_open pushes. */
typedef struct {
    mlb_codec codec;
    int base; /* on the stack: the rules in their order, the slots' states, their actions */
    bool has[MLB_RULE_COUNT];
    bool goal_is_state;
    ml_buffer goal;
    ml_buffer encodings; /* of the filled slots, end to end */
    mlb_slot *slots;
    size_t filled, slots_capacity;
    double *probabilities;
    size_t probabilities_capacity;
    uint64_t calls; /* so far in the job */
    size_t leaves;
    size_t early_checks; /* calls left that are each checked at once for a changed state */
} mlb_interpreted;

extern const ml_rules_ops mlb_interpreted_ops;

/* Reads the rules from the table at `subject`, and pushes a table of all that it keeps in Lua. */
void mlb_interpreted_open(mlb_interpreted *self, lua_State *L, int subject);

/* Pushes its working values from that table; they stay until the calling C function returns. */
void mlb_interpreted_enter(mlb_interpreted *self, lua_State *L, int kept);

/* Empties the slots, before it takes over from another provider. */
void mlb_interpreted_restart(mlb_interpreted *self);

/* Pops a list, which becomes the slot's as if a rule had given it. Gives its length. */
size_t mlb_interpreted_take_actions(mlb_interpreted *self, size_t slot, ml_listing listing);

static inline ml_state mlb_goal_state(const mlb_interpreted *self)
{
    return (ml_state){self->goal.bytes, (uint32_t)self->goal.size, 0};
}

void mlb_interpreted_free(mlb_interpreted *self);

/* The rest is shared by interpreted.c and faults.c. */

static inline int mlb_states_index(const mlb_interpreted *self)
{
    return self->base + MLB_RULE_COUNT;
}

static inline int mlb_actions_index(const mlb_interpreted *self)
{
    return self->base + MLB_RULE_COUNT + 1;
}

static inline ml_state mlb_slot_state(const mlb_interpreted *self, size_t slot)
{
    const mlb_slot *at = &self->slots[slot];
    return (ml_state){self->encodings.bytes + at->offset, at->size, at->notes};
}

/* Each raises. `action` is the place of the action in the table of actions, or 0 for none. */

/* The rule returned the value on top of the stack. `problem` is a key of the explanations in
 * moonlab.support.rule_faults. */
_Noreturn void mlb_fault_returned(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action,
                                  const char *problem);
/* The slot's state is not what it was. With MLB_RULE_COUNT, the rule is found by trying each. */
_Noreturn void mlb_fault_changed(mlb_interpreted *self, mlb_rule rule, size_t slot, size_t action);

#endif
