#include "csp/state.h"

#include <string.h>

static void fill(ml_csp_state *state, uint32_t variable)
{
    const ml_csp_model *model = state->model;
    const ml_csp_domain *domain = ml_csp_domain_of(model, variable);
    uint64_t *words = ml_csp_words_of(state, variable);
    if (domain->count == domain->bits) {
        memset(words, 0xFF, domain->bits / 64 * sizeof *words);
        if (domain->bits % 64)
            words[domain->bits / 64] = (UINT64_C(1) << domain->bits % 64) - 1;
    } else {
        for (uint32_t bit = 0; bit < domain->bits; bit++)
            words[bit / 64] |= (uint64_t)(domain->places[bit] != ML_CSP_NONE) << bit % 64;
    }
    state->sizes[variable] = domain->count;
    if (domain->count == 0)
        ml_csp_fail(state, ML_CSP_NONE, variable);
    else if (domain->count == 1)
        state->fixed[state->fixed_count++] = variable;
}

ml_status ml_csp_state_open(ml_csp_state *state, ml_csp_model *model)
{
    ml_alloc *alloc = model->alloc;
    state->model = model;
    if (model->word_count >= UINT32_MAX)
        return ML_NO_MEMORY;
    state->words = ml_calloc(alloc, (size_t)model->word_count, sizeof *state->words);
    state->sizes = ml_malloc(alloc, model->variable_count, sizeof *state->sizes);
    state->fixed = ml_malloc(alloc, model->variable_count + 1, sizeof *state->fixed);
    state->hits = ml_malloc(alloc, model->widest + 1, 3 * sizeof *state->hits);
    state->bounds = ml_malloc(alloc, model->widest, 2 * sizeof *state->bounds);
    state->slot_sets =
        ml_malloc(alloc, ml_csp_words_for(model->most_slots), 3 * sizeof *state->slot_sets);
    if (!state->words || !state->sizes || !state->fixed || !state->hits || !state->bounds ||
        !state->slot_sets)
        return ML_NO_MEMORY;
    state->cursor.tuple = state->hits + model->widest + 1;
    state->cursor.firsts = state->cursor.tuple + model->widest + 1;
    for (uint32_t variable = 0; variable < model->variable_count; variable++)
        fill(state, variable);
    return ML_OK;
}

void ml_csp_state_free(ml_csp_state *state)
{
    void *blocks[] = {state->words, state->sizes,  state->trail,    state->fixed,
                      state->hits,  state->bounds, state->slot_sets};
    for (size_t i = 0; state->model && i < ML_COUNT(blocks); i++)
        ml_free(state->model->alloc, blocks[i]);
}

ml_status ml_csp_trace_change(const ml_csp_state *state)
{
    const ml_csp_change *change = &state->trail[state->trail_size - 1];
    const ml_csp_domain *domain = ml_csp_domain_of(state->model, change->variable);
    uint32_t first = (change->word - state->model->variables[change->variable].word) * 64;
    int64_t places[64];
    size_t count = 0;
    for (uint64_t gone = change->bits ^ state->words[change->word]; gone; gone &= gone - 1)
        places[count++] = domain->places[first + (uint32_t)__builtin_ctzll(gone)] + 1;
    return ML_TRACE(state->trace, "prune", ML_CSP_INDEX("variable", change->variable),
                    ML_INTEGERS("values", places, count),
                    ML_CSP_INDEX("constraint", change->constraint));
}

/* The bits of a word that come before `bit`. */
static inline uint64_t bits_before(uint32_t word, uint32_t bit)
{
    if (bit / 64 != word)
        return bit / 64 > word ? UINT64_MAX : 0;
    return (UINT64_C(1) << bit % 64) - 1;
}

ML_VECTORISED ml_status ml_csp_keep(ml_csp_state *state, uint32_t constraint, uint32_t variable,
                                    uint32_t from, uint32_t to)
{
    uint32_t words = ml_csp_words_for(ml_csp_domain_of(state->model, variable)->bits);
    state->fuel -= words;
    for (uint32_t word = 0; word < words; word++)
        ML_TRY(ml_csp_remove(state, constraint, variable, word,
                             bits_before(word, from) | ~bits_before(word, to)));
    return ML_OK;
}
