/* The values that each variable has left, as sets of bits, and the trail that puts them back. */
#ifndef ML_CSP_STATE_H
#define ML_CSP_STATE_H
#include "core/trace.h"
#include "csp/model.h"

/* Work is counted in fuel, which is about one for each value or member that is looked at. */
enum { ML_CSP_FUEL_PER_UNIT = 256, ML_CSP_FUEL_PER_CALL = 32 };

/* A word as it was before a constraint took values from it. */
typedef struct {
    uint64_t bits;
    uint32_t word, variable, size, constraint;
} ml_csp_change;

/* Where a revision stands that has run out of fuel. */
typedef struct {
    bool is_open;
    uint32_t word;
    uint64_t untried, unsupported; /* of that word */
    uint32_t *tuple, *firsts;      /* a bit for each member */
} ml_csp_cursor;

typedef struct {
    ml_csp_model *model;
    const ml_trace *trace; /* gets the "prune" events; may be NULL */
    uint64_t *words;
    uint32_t *sizes;
    ml_csp_change *trail;
    size_t trail_size, trail_capacity;
    uint32_t *fixed; /* the variables that have come down to one value, in that order */
    uint32_t fixed_count;
    uint32_t wiped;   /* a variable that has lost its last value, or ML_CSP_NONE */
    uint32_t culprit; /* the constraint that cannot be met, or ML_CSP_NONE */
    bool has_failed;
    int64_t fuel;

    ml_csp_cursor cursor;
    uint32_t *hits;      /* scratch: one for each member */
    double *bounds;      /* scratch: two for each member */
    uint64_t *slot_sets; /* scratch: three sets of slots */
} ml_csp_state;

/* `state` starts from zeroes, and is freed even when this fails. */
ml_status ml_csp_state_open(ml_csp_state *state, ml_csp_model *model);
void ml_csp_state_free(ml_csp_state *state);

static inline uint64_t *ml_csp_words_of(const ml_csp_state *state, uint32_t variable)
{
    return state->words + state->model->variables[variable].word;
}

static inline bool ml_csp_has(const ml_csp_state *state, uint32_t variable, uint32_t bit)
{
    return bit != ML_CSP_NONE && ml_csp_words_of(state, variable)[bit / 64] >> bit % 64 & 1;
}

/* The variable must have a value left. */
static inline uint32_t ml_csp_first(const ml_csp_state *state, uint32_t variable)
{
    const uint64_t *words = ml_csp_words_of(state, variable);
    uint32_t word = 0;
    while (!words[word])
        word++;
    return word * 64 + (uint32_t)__builtin_ctzll(words[word]);
}

/* The first bit that is left at `from` or after it, or ML_CSP_NONE. */
static inline uint32_t ml_csp_next(const ml_csp_state *state, uint32_t variable, uint32_t from)
{
    const uint64_t *words = ml_csp_words_of(state, variable);
    uint32_t bits = ml_csp_domain_of(state->model, variable)->bits;
    for (; from < bits; from = (from | 63) + 1)
        if (words[from / 64] >> from % 64)
            return from + (uint32_t)__builtin_ctzll(words[from / 64] >> from % 64);
    return ML_CSP_NONE;
}

static inline void ml_csp_fail(ml_csp_state *state, uint32_t constraint, uint32_t wiped)
{
    if (state->has_failed)
        return;
    state->has_failed = true;
    state->culprit = constraint;
    state->wiped = wiped;
}

/* Emits the latest change as a "prune". */
ml_status ml_csp_trace_change(const ml_csp_state *state);

/* Takes out `count` values, at least one: those of `mask`, which are all in that word of `words`.
 */
static inline ml_status ml_csp_take(ml_csp_state *state, uint32_t constraint, uint32_t variable,
                                    uint32_t word, uint64_t mask, uint32_t count)
{
    ML_TRY(ML_RESERVE(state->model->alloc, state->trail, state->trail_capacity,
                      state->trail_size + 1));
    uint32_t size = state->sizes[variable];
    state->trail[state->trail_size++] =
        (ml_csp_change){state->words[word], word, variable, size, constraint};
    state->words[word] ^= mask;
    state->sizes[variable] = size -= count;
    state->fixed[state->fixed_count] = variable;
    state->fixed_count += size == 1;
    if (size == 0)
        ml_csp_fail(state, constraint, variable);
    return state->trace ? ml_csp_trace_change(state) : ML_OK;
}

/* Takes out whichever values of `mask` are left in the variable's nth word. */
static inline ml_status ml_csp_remove(ml_csp_state *state, uint32_t constraint, uint32_t variable,
                                      uint32_t nth, uint64_t mask)
{
    uint32_t word = state->model->variables[variable].word + nth;
    mask &= state->words[word];
    if (!mask)
        return ML_OK;
    return ml_csp_take(state, constraint, variable, word, mask,
                       (uint32_t)__builtin_popcountll(mask));
}

/* `bit` may be ML_CSP_NONE, or gone already. */
static inline ml_status ml_csp_remove_bit(ml_csp_state *state, uint32_t constraint,
                                          uint32_t variable, uint32_t bit)
{
    if (!ml_csp_has(state, variable, bit))
        return ML_OK;
    uint32_t word = state->model->variables[variable].word + bit / 64;
    return ml_csp_take(state, constraint, variable, word, UINT64_C(1) << bit % 64, 1);
}

/* Leaves only the bits from `from` up to, but not including, `to`. */
ml_status ml_csp_keep(ml_csp_state *state, uint32_t constraint, uint32_t variable, uint32_t from,
                      uint32_t to);

/* Puts back all that was taken since the trail had this size, and forgets any failure. */
static inline void ml_csp_undo(ml_csp_state *state, size_t mark)
{
    for (size_t i = state->trail_size; i > mark; i--) {
        const ml_csp_change *change = &state->trail[i - 1];
        state->words[change->word] = change->bits;
        state->sizes[change->variable] = change->size;
    }
    state->trail_size = mark;
    state->fixed_count = 0;
    state->has_failed = false;
}

/* Events count variables, constraints and places from 1. */
#define ML_CSP_INDEX(key, index) ML_WHEN((index) != ML_CSP_NONE, ML_INTEGER(key, (index) + 1))
#define ML_CSP_VALUE(key, model, variable, bit)                                                    \
    ML_INTEGER(key, ml_csp_domain_of(model, variable)->places[bit] + 1)

#endif
