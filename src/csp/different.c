/* All-different. A member takes part with its key plus its offset. */
#include <string.h>

#include "csp/constraints.h"

/* Which of up to 64 members have a key left, as a set of bits. The loop has no store, and no branch
 * that would be hard to predict. */
static inline uint64_t find_holders(const uint64_t *words, const ml_csp_member *members,
                                    uint32_t count, int64_t key)
{
    uint64_t holders = 0;
    while (count-- > 0) {
        uint64_t bit = (uint64_t)(key - members[count].origin);
        uint64_t is_inside = bit < members[count].bits;
        uint64_t word = words[members[count].word + (bit / 64 & -is_inside)];
        holders = 2 * holders + (word >> bit % 64 & is_inside);
    }
    return holders;
}

static inline ml_status strike_in_ranges(ml_csp_state *state, ml_csp_use use, uint32_t own_bit)
{
    const ml_csp_constraint *constraint = &state->model->constraints[use.constraint];
    int64_t key = constraint->members[use.position].origin + own_bit;
    for (uint32_t first = 0; first < constraint->count; first += 64) {
        const ml_csp_member *members = constraint->members + first;
        uint64_t hits =
            find_holders(state->words, members, ML_MIN(constraint->count - first, 64), key);
        hits &= ~((uint64_t)(use.position - first < 64) << use.position % 64);
        for (; hits; hits &= hits - 1) {
            const ml_csp_member *member = &members[__builtin_ctzll(hits)];
            uint32_t bit = (uint32_t)(key - member->origin);
            ML_TRY(ml_csp_take(state, use.constraint, member->variable, member->word + bit / 64,
                               UINT64_C(1) << bit % 64, 1));
        }
    }
    return ML_OK;
}

static ml_status strike_from(ml_csp_state *state, uint32_t constraint, const ml_csp_member *member,
                             const ml_csp_member *fixed, uint32_t fixed_bit)
{
    const ml_csp_model *model = state->model;
    double key = ml_csp_domain_of(model, fixed->variable)->keys[fixed_bit] + fixed->amount;
    uint32_t bit = ml_csp_bit_of(ml_csp_domain_of(model, member->variable), key - member->amount);
    return ml_csp_remove_bit(state, constraint, member->variable, bit);
}

ML_VECTORISED ml_status ml_csp_strike(ml_csp_state *state, uint32_t variable)
{
    const ml_csp_model *model = state->model;
    const ml_csp_use *uses = ml_csp_uses_of(model, variable);
    uint32_t bit = ml_csp_first(state, variable);
    for (uint32_t u = 0; u < model->variables[variable].use_count; u++) {
        const ml_csp_constraint *constraint = &model->constraints[uses[u].constraint];
        const ml_csp_member *members = constraint->members;
        if (constraint->kind != ML_CSP_DIFFERENT)
            continue;
        state->fuel -= constraint->count;
        if (constraint->has_ranges) {
            ML_TRY(strike_in_ranges(state, uses[u], bit));
            continue;
        }
        for (uint32_t i = 0; i < constraint->count; i++)
            if (i != uses[u].position)
                ML_TRY(strike_from(state, uses[u].constraint, &members[i],
                                   &members[uses[u].position], bit));
    }
    return ML_OK;
}

ml_status ml_csp_revise_pair(ml_csp_state *state, uint32_t constraint, uint32_t position,
                             uint32_t other)
{
    const ml_csp_member *members = state->model->constraints[constraint].members;
    if (state->sizes[members[other].variable] > 1)
        return ML_OK;
    return strike_from(state, constraint, &members[position], &members[other],
                       ml_csp_first(state, members[other].variable));
}

/* Sets of slots, each of `words` words. */
typedef struct {
    uint32_t words;
    uint64_t *own;   /* of one member */
    uint64_t *once;  /* that some member can take */
    uint64_t *taken; /* that several members can take, or that one has */
} slot_sets;

static void project_wide(const ml_csp_state *state, const ml_csp_constraint *constraint,
                         const ml_csp_member *member, slot_sets sets)
{
    memset(sets.own, 0, sets.words * sizeof *sets.own);
    if (constraint->has_ranges && !constraint->slot_keys) {
        uint32_t shift = (uint32_t)(member->origin - (int64_t)constraint->first_key);
        for (uint32_t w = 0, to = shift / 64; w < ml_csp_words_for(member->bits); w++, to++) {
            uint64_t bits = state->words[member->word + w];
            sets.own[to] |= bits << shift % 64;
            if (shift % 64 && to + 1 < sets.words)
                sets.own[to + 1] |= bits >> (64 - shift % 64);
        }
        return;
    }
    const double *keys = ml_csp_domain_of(state->model, member->variable)->keys;
    for (uint32_t bit = ml_csp_next(state, member->variable, 0); bit != ML_CSP_NONE;
         bit = ml_csp_next(state, member->variable, bit + 1)) {
        uint32_t slot = ml_csp_slot_of(constraint, keys[bit] + member->amount);
        sets.own[slot / 64] |= UINT64_C(1) << slot % 64;
    }
}

/* Fills `own` with the member's values. A narrow constraint has ranges within one word of slots,
 * and the functions below are inlined for it, so that its sets stay in registers. */
static inline __attribute__((always_inline)) void project(const ml_csp_state *state,
                                                          const ml_csp_constraint *constraint,
                                                          const ml_csp_member *member,
                                                          slot_sets sets, bool is_narrow)
{
    if (is_narrow)
        *sets.own = state->words[member->word] << (member->origin - (int64_t)constraint->first_key);
    else
        project_wide(state, constraint, member, sets);
}

static inline __attribute__((always_inline)) uint32_t
gather(ml_csp_state *state, const ml_csp_constraint *constraint, slot_sets sets, bool is_narrow)
{
    for (uint32_t w = 0; w < sets.words; w++)
        sets.once[w] = sets.taken[w] = 0;
    for (uint32_t i = 0; i < constraint->count; i++) {
        const ml_csp_member *member = &constraint->members[i];
        uint64_t if_fixed = -(uint64_t)(state->sizes[member->variable] == 1);
        project(state, constraint, member, sets, is_narrow);
        for (uint32_t w = 0; w < sets.words; w++) {
            sets.taken[w] |= (sets.once[w] | if_fixed) & sets.own[w];
            sets.once[w] |= sets.own[w];
        }
    }
    state->fuel -= (int64_t)constraint->count * sets.words;
    uint32_t values = 0;
    for (uint32_t w = 0; w < sets.words; w++)
        values += (uint32_t)__builtin_popcountll(sets.once[w]);
    return values;
}

static ml_status give_slot(ml_csp_state *state, uint32_t index, const ml_csp_member *member,
                           uint32_t slot)
{
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    double key = constraint->slot_keys ? constraint->slot_keys[slot] : constraint->first_key + slot;
    uint32_t bit =
        ml_csp_bit_of(ml_csp_domain_of(state->model, member->variable), key - member->amount);
    return ml_csp_keep(state, index, member->variable, bit, bit + 1);
}

static inline __attribute__((always_inline)) ml_status
count_in_sets(ml_csp_state *state, uint32_t index, slot_sets sets, bool is_narrow)
{
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    uint32_t values = gather(state, constraint, sets, is_narrow);
    if (values < constraint->count)
        ml_csp_fail(state, index, ML_CSP_NONE);
    uint64_t any_single = 0;
    for (uint32_t w = 0; w < sets.words; w++)
        any_single |= sets.once[w] & ~sets.taken[w];
    if (values != constraint->count || !any_single)
        return ML_OK;
    for (uint32_t i = 0; i < constraint->count; i++) {
        project(state, constraint, &constraint->members[i], sets, is_narrow);
        for (uint32_t w = 0; w < sets.words; w++) {
            uint64_t singles = sets.own[w] & ~sets.taken[w];
            if (!singles)
                continue;
            /* A member with two such values gets the first, and the next count finds one short. */
            uint32_t slot = w * 64 + (uint32_t)__builtin_ctzll(singles);
            ML_TRY(give_slot(state, index, &constraint->members[i], slot));
            break;
        }
    }
    return ML_OK;
}

static slot_sets sets_for(const ml_csp_state *state, const ml_csp_constraint *constraint)
{
    size_t words = ml_csp_words_for(constraint->slots);
    uint64_t *room = state->slot_sets;
    return (slot_sets){(uint32_t)words, room, room + words, room + 2 * words};
}

static inline bool fits_a_word(const ml_csp_constraint *constraint)
{
    return constraint->has_ranges && !constraint->slot_keys && constraint->slots <= 64;
}

uint32_t ml_csp_values_left(ml_csp_state *state, uint32_t index)
{
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    return gather(state, constraint, sets_for(state, constraint), fits_a_word(constraint));
}

ML_VECTORISED ml_status ml_csp_count_values(ml_csp_state *state, uint32_t index)
{
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    if (!fits_a_word(constraint))
        return count_in_sets(state, index, sets_for(state, constraint), false);
    uint64_t own, once, taken;
    return count_in_sets(state, index, (slot_sets){1, &own, &once, &taken}, true);
}

typedef struct {
    uint32_t *owner;   /* by slot: the member that is matched with it, or ML_CSP_NONE */
    uint32_t *claimer; /* by slot: the member from which the search reached it */
    uint32_t *held;    /* by member: its slot */
    uint32_t *queue;   /* of members */
} matching;

/* Searches breadth first for a free slot: through those that `start` can take, those that their
 * owners can take, and so on. */
static uint32_t find_free_slot(ml_csp_state *state, const ml_csp_constraint *constraint,
                               matching match, uint32_t start)
{
    slot_sets sets = sets_for(state, constraint);
    memset(sets.once, 0, sets.words * sizeof *sets.once);
    match.queue[0] = start;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        project_wide(state, constraint, &constraint->members[match.queue[head]], sets);
        for (uint32_t w = 0; w < sets.words; w++) {
            for (uint64_t fresh = sets.own[w] & ~sets.once[w]; fresh; fresh &= fresh - 1) {
                uint32_t slot = w * 64 + (uint32_t)__builtin_ctzll(fresh);
                match.claimer[slot] = match.queue[head];
                if (match.owner[slot] == ML_CSP_NONE)
                    return slot;
                match.queue[tail++] = match.owner[slot];
            }
            sets.once[w] |= sets.own[w];
        }
    }
    return ML_CSP_NONE;
}

ml_status ml_csp_match_values(ml_csp_state *state, uint32_t index)
{
    const ml_csp_constraint *constraint = &state->model->constraints[index];
    size_t slots = constraint->slots, count = constraint->count;
    uint32_t *room = ml_malloc(state->model->alloc, slots + count, 2 * sizeof *room);
    if (!room)
        return ML_NO_MEMORY;
    memset(room, 0xFF, (slots + count) * 2 * sizeof *room);
    matching match = {room, room + slots, room + 2 * slots, room + 2 * slots + count};
    for (uint32_t member = 0; member < count && !state->has_failed; member++) {
        uint32_t slot = find_free_slot(state, constraint, match, member);
        if (slot == ML_CSP_NONE)
            ml_csp_fail(state, index, ML_CSP_NONE);
        while (slot != ML_CSP_NONE) {
            uint32_t claimer = match.claimer[slot], given_up = match.held[claimer];
            match.owner[slot] = claimer;
            match.held[claimer] = slot;
            slot = given_up;
        }
    }
    ml_free(state->model->alloc, room);
    return ML_OK;
}
