#include "rl/steer.h"

/* An outcome, in the list of those that arrive in one state. Links count from 1; 0 ends a list. */
typedef struct {
    uint32_t state, choice, link;
} arrival;

typedef struct {
    ml_world *world;
    arrival *arrivals;
    uint32_t *heads; /* one list for each state, and a last one for ending in no state */
    uint32_t *queue;
    bool *settled;
} steering;

/* Goes backwards, so that each list begins with the first action. */
static void link_arrivals(const steering *self, double slack)
{
    const ml_world *world = self->world;
    uint32_t count = 0;
    for (uint32_t state = world->states.count; state-- > 0;) {
        const ml_place *place = &world->places[state];
        uint32_t best = place->first_choice + ml_world_best(world, place);
        for (uint32_t i = place->choice_count; i-- > 0;) {
            const ml_choice *choice = &world->choices[place->first_choice + i];
            if (choice->q < world->choices[best].q - slack)
                continue;
            for (uint32_t k = 0; k < choice->outcome_count; k++) {
                uint32_t next = world->outcomes[choice->first_outcome + k].next;
                uint32_t *head = &self->heads[ML_MIN(next, world->states.count)];
                self->arrivals[count] = (arrival){state, i, *head};
                *head = ++count;
            }
        }
    }
}

static void search_back_from_ends(const steering *self)
{
    ml_world *world = self->world;
    size_t count = 0;
    for (uint32_t state = 0; state <= world->states.count; state++)
        if (state == world->states.count || !world->places[state].choice_count)
            self->queue[count++] = state;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t link = self->heads[self->queue[i]]; link;) {
            arrival from = self->arrivals[link - 1];
            if (!self->settled[from.state]) {
                self->settled[from.state] = true;
                world->places[from.state].policy = from.choice;
                self->queue[count++] = from.state;
            }
            link = from.link;
        }
    }
}

ml_status ml_steer_to_an_end(ml_world *world, double slack)
{
    ml_alloc *alloc = world->states.alloc;
    size_t lists = (size_t)world->states.count + 1;
    steering self = {world, ml_malloc(alloc, world->outcome_count, sizeof(arrival)),
                     ml_calloc(alloc, lists, sizeof(uint32_t)),
                     ml_malloc(alloc, lists, sizeof(uint32_t)),
                     ml_calloc(alloc, lists, sizeof(bool))};
    bool has_room = self.arrivals && self.heads && self.queue && self.settled;
    if (has_room) {
        link_arrivals(&self, slack);
        search_back_from_ends(&self);
    }
    void *blocks[] = {self.arrivals, self.heads, self.queue, self.settled};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(alloc, blocks[i]);
    return has_room ? ML_OK : ML_NO_MEMORY;
}

static bool costs_nothing(const ml_world *world, const ml_choice *choice, const bool *pays)
{
    for (uint32_t k = 0; k < choice->outcome_count; k++) {
        const ml_outcome *outcome = &world->outcomes[choice->first_outcome + k];
        if (outcome->reward != 0 || (outcome->next != ML_NO_STATE && pays[outcome->next]))
            return false;
    }
    return true;
}

/* The state's first choice that costs nothing, or its number of choices. */
static uint32_t idle_choice(const ml_world *world, const ml_place *place, const bool *pays)
{
    uint32_t i = 0;
    while (i < place->choice_count &&
           !costs_nothing(world, &world->choices[place->first_choice + i], pays))
        i++;
    return i;
}

ml_status ml_steer_to_idle(ml_world *world)
{
    bool *pays = ml_calloc(world->states.alloc, world->states.count, sizeof *pays);
    if (!pays)
        return ML_NO_MEMORY;
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t state = world->states.count; state-- > 0;) {
            const ml_place *place = &world->places[state];
            if (!pays[state] && place->choice_count &&
                idle_choice(world, place, pays) == place->choice_count)
                pays[state] = grew = true;
        }
    }
    for (uint32_t state = 0; state < world->states.count; state++)
        if (!pays[state])
            world->places[state].policy = idle_choice(world, &world->places[state], pays);
    ml_free(world->states.alloc, pays);
    return ML_OK;
}
