#include "core/rules.h"

ml_status ml_rules_hand_over(ml_rules *rules, ml_rules next, const ml_listing *listings,
                             size_t count, ml_carry carry)
{
    for (size_t slot = 0; slot < count; slot++) {
        ml_state state;
        size_t listed;
        const double *probabilities;
        ML_TRY(ML_RULES(rules, save, slot, &state));
        ML_TRY(ML_RULES(&next, load, slot, state));
        if (carry && listings[slot] != ML_UNLISTED)
            ML_TRY(carry(next.self, slot, &listed));
        else if (listings[slot] == ML_LISTED_ACTIONS)
            ML_TRY(ML_RULES(&next, actions, slot, &listed));
        else if (listings[slot] == ML_LISTED_CHANCES)
            ML_TRY(ML_RULES(&next, chances, slot, &listed, &probabilities));
    }
    *rules = next;
    return ML_OK;
}

ml_status ml_rules_advance_in_steps(ml_rules *rules, ml_advance *move)
{
#define CALL(name, ...) ML_TRY(ML_RULES(rules, name, __VA_ARGS__))
    ML_ADVANCE_BY(CALL, move);
#undef CALL
    return ML_OK;
}
