#include "rl/world.h"

void ml_world_open(ml_world *world, ml_alloc *alloc)
{
    world->states.alloc = world->actions.alloc = alloc;
}

void ml_world_close(ml_world *world)
{
    ml_free(world->states.alloc, world->places);
    ml_free(world->states.alloc, world->choices);
    ml_free(world->states.alloc, world->outcomes);
    ml_store_free(&world->states);
    ml_store_free(&world->actions);
}

ml_status ml_world_state(ml_world *world, ml_state state, uint32_t *id)
{
    bool added;
    ML_TRY(ML_RESERVE(world->states.alloc, world->places, world->places_capacity,
                      (size_t)world->states.count + 1));
    ML_TRY(ml_store_add(&world->states, state, ml_state_hash(state), id, &added));
    if (added) {
        world->places[*id] = (ml_place){0};
        world->state_bytes += state.size;
    }
    return world->states.count > world->most_states ? ML_LIMIT : ML_OK;
}

ml_status ml_world_add_choice(ml_world *world, ml_state action)
{
    ml_choice choice = {.q = world->first_q};
    bool added;
    if (world->choice_count == UINT32_MAX)
        return ML_NO_MEMORY;
    ML_TRY(ml_store_add(&world->actions, action, ml_state_hash(action), &choice.action, &added));
    ML_TRY(ML_RESERVE(world->states.alloc, world->choices, world->choices_capacity,
                      world->choice_count + 1));
    world->choices[world->choice_count++] = choice;
    return ML_OK;
}

ml_status ml_world_add_outcome(ml_world *world, ml_outcome outcome)
{
    if (world->outcome_count == UINT32_MAX)
        return ML_NO_MEMORY;
    ML_TRY(ML_RESERVE(world->states.alloc, world->outcomes, world->outcomes_capacity,
                      world->outcome_count + 1));
    world->outcomes[world->outcome_count++] = outcome;
    return ML_OK;
}

ml_status ml_world_forget(ml_world *world, uint32_t *kept)
{
    ml_store old = world->states;
    world->states = (ml_store){.alloc = old.alloc};
    ml_store_free(&world->actions);
    world->choice_count = world->outcome_count = world->state_bytes = 0;
    if (world->rules.forget)
        world->rules.forget(world->rules.self);
    ml_status status = kept ? ml_world_state(world, ml_store_get(&old, *kept), kept) : ML_OK;
    ml_store_free(&old);
    return status;
}

ml_status ml_world_ask_actions(ml_world *world, uint32_t state)
{
    uint32_t first = (uint32_t)world->choice_count;
    ML_TRY(world->rules.actions(world->rules.self, state));
    ml_place *place = &world->places[state];
    place->first_choice = first;
    place->choice_count = (uint32_t)world->choice_count - first;
    place->listed = true;
    return ML_OK;
}

/* Each state that the samples reach becomes an outcome, with their share and their mean reward. */
static ml_status estimate(ml_world *world, uint32_t state, size_t choice, size_t samples)
{
    size_t first = world->outcome_count;
    uint32_t ending = UINT32_MAX; /* the outcome that ends in no state */
    for (size_t i = 0; i < samples; i++) {
        ml_outcome drawn;
        ML_TRY(world->rules.step(world->rules.self, state, choice, &drawn));
        uint32_t *known =
            drawn.next == ML_NO_STATE ? &ending : &world->places[drawn.next].as_outcome;
        if (*known < first || *known >= world->outcome_count ||
            world->outcomes[*known].next != drawn.next) {
            *known = (uint32_t)world->outcome_count;
            ML_TRY(ml_world_add_outcome(world, (ml_outcome){drawn.next}));
        }
        ml_outcome *seen = &world->outcomes[*known];
        seen->reward += (drawn.reward - seen->reward) / ++seen->probability;
    }
    for (size_t at = first; at < world->outcome_count; at++)
        world->outcomes[at].probability /= (double)samples;
    return ML_OK;
}

/* The probabilities are made to add up to exactly 1. Else their slack would act as a discount, or
 * make values grow for ever. */
static ml_status transitions(ml_world *world, uint32_t state, size_t choice)
{
    size_t first = world->outcome_count;
    ML_TRY(world->rules.transitions(world->rules.self, state, choice));
    double total = 0;
    for (size_t i = first; i < world->outcome_count; i++)
        total += world->outcomes[i].probability;
    for (size_t i = first; i < world->outcome_count; i++)
        world->outcomes[i].probability /= total;
    return ML_OK;
}

ml_status ml_world_model(ml_world *world, uint32_t state, size_t choice, size_t samples)
{
    if (world->choices[choice].outcome_count)
        return ML_OK;
    uint32_t first = (uint32_t)world->outcome_count;
    ML_TRY(world->rules.transitions ? transitions(world, state, choice)
                                    : estimate(world, state, choice, samples));
    world->choices[choice].first_outcome = first;
    world->choices[choice].outcome_count = (uint32_t)world->outcome_count - first;
    return ML_OK;
}

const ml_outcome *ml_world_draw(const ml_world *world, size_t choice, double draw)
{
    const ml_outcome *outcome = world->outcomes + world->choices[choice].first_outcome;
    const ml_outcome *last = outcome + world->choices[choice].outcome_count - 1;
    while (outcome < last && draw >= outcome->probability)
        draw -= outcome++->probability;
    return outcome;
}

static ml_status remember(ml_world *world, ml_choice *choice, ml_outcome drawn)
{
    enum { MOST_REMEMBERED = 4 };
    if (!choice->outcome_count) {
        choice->first_outcome = (uint32_t)world->outcome_count;
        for (int i = 0; i < MOST_REMEMBERED; i++)
            ML_TRY(ml_world_add_outcome(world, drawn));
    }
    ml_outcome *known = &world->outcomes[choice->first_outcome];
    uint32_t at = 0;
    while (at < choice->outcome_count && known[at].next != drawn.next)
        at++;
    if (at == choice->outcome_count && at < MOST_REMEMBERED)
        known[choice->outcome_count++] = (ml_outcome){drawn.next, 1, drawn.reward};
    return ML_OK;
}

ml_status ml_world_sample(ml_world *world, uint32_t state, size_t choice, ml_random *random,
                          ml_outcome *out)
{
    if (!world->rules.transitions) {
        ML_TRY(world->rules.step(world->rules.self, state, choice, out));
        return world->discount < 1 ? ML_OK : remember(world, &world->choices[choice], *out);
    }
    ML_TRY(ml_world_model(world, state, choice, 0));
    *out = *ml_world_draw(world, choice, ml_random_unit(random));
    return ML_OK;
}
