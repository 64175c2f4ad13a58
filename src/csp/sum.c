/* Weighted sums. Whole numbers add exactly; for fractions, `least` and `most` allow for rounding.
 */
#include <math.h>

#include "csp/constraints.h"

typedef struct {
    double low, high;
} interval;

static interval keys_left(ml_csp_state *state, uint32_t variable)
{
    const ml_csp_domain *domain = ml_csp_domain_of(state->model, variable);
    if (domain->sorted) {
        uint32_t low = 0, high = domain->bits - 1;
        while (!ml_csp_has(state, variable, domain->sorted[low]))
            low++;
        while (!ml_csp_has(state, variable, domain->sorted[high]))
            high--;
        state->fuel -= low + domain->bits - high;
        return (interval){domain->keys[domain->sorted[low]], domain->keys[domain->sorted[high]]};
    }
    const uint64_t *words = ml_csp_words_of(state, variable);
    uint32_t word = (domain->bits - 1) / 64;
    state->fuel -= word + 1;
    while (!words[word])
        word--;
    uint32_t last = word * 64 + 63 - (uint32_t)__builtin_clzll(words[word]);
    return (interval){domain->keys[ml_csp_first(state, variable)], domain->keys[last]};
}

static interval terms_left(ml_csp_state *state, const ml_csp_member *member)
{
    interval keys = keys_left(state, member->variable);
    double a = keys.low * member->amount, b = keys.high * member->amount;
    return (interval){ML_MIN(a, b), ML_MAX(a, b)};
}

/* The ranks, from `*from` up to `*to`, of the keys whose terms lie in `terms`. The weight is not 0.
 * A quotient of whole numbers below 2^53 never rounds onto a whole number or past one. */
static void ranks_within(const ml_csp_domain *domain, double weight, interval terms, uint32_t *from,
                         uint32_t *to)
{
    double a = terms.low / weight, b = terms.high / weight;
    double high = weight > 0 ? b : a;
    *from = ml_csp_rank(domain, weight > 0 ? a : b);
    *to = ml_csp_rank(domain, high);
    *to += *to < domain->bits && domain->keys[ml_csp_nth(domain, *to)] == high;
}

static ml_status keep_terms(ml_csp_state *state, uint32_t index, const ml_csp_member *member,
                            interval terms)
{
    const ml_csp_domain *domain = ml_csp_domain_of(state->model, member->variable);
    uint32_t from = 0, to = 0;
    if (member->amount != 0)
        ranks_within(domain, member->amount, terms, &from, &to);
    if (!domain->sorted)
        return ml_csp_keep(state, index, member->variable, from, to);
    state->fuel -= domain->bits;
    for (uint32_t rank = 0; rank < domain->bits; rank++)
        if (rank < from || rank >= to)
            ML_TRY(ml_csp_remove_bit(state, index, member->variable, domain->sorted[rank]));
    return ML_OK;
}

static bool has_term(const ml_csp_state *state, const ml_csp_member *member, interval terms)
{
    const ml_csp_domain *domain = ml_csp_domain_of(state->model, member->variable);
    uint32_t from, to;
    ranks_within(domain, member->amount, terms, &from, &to);
    for (uint32_t rank = from; rank < to; rank++)
        if (ml_csp_has(state, member->variable, ml_csp_nth(domain, rank)))
            return true;
    return false;
}

/* With two open members, which must add up to `both`, each value needs its own partner. */
static ml_status keep_supported(ml_csp_state *state, uint32_t index, const ml_csp_member *member,
                                const ml_csp_member *partner, interval both)
{
    const double *keys = ml_csp_domain_of(state->model, member->variable)->keys;
    state->fuel -= state->sizes[member->variable];
    for (uint32_t word = 0; word < ml_csp_words_for(member->bits); word++) {
        uint64_t unsupported = 0;
        for (uint64_t left = state->words[member->word + word]; left; left &= left - 1) {
            double term = keys[word * 64 + (uint32_t)__builtin_ctzll(left)] * member->amount;
            if (!has_term(state, partner, (interval){both.low - term, both.high - term}))
                unsupported |= left & -left;
        }
        ML_TRY(ml_csp_remove(state, index, member->variable, word, unsupported));
    }
    return ML_OK;
}

ml_status ml_csp_revise_sum(ml_csp_state *state, uint32_t index, uint32_t from, uint32_t to)
{
    const ml_csp_constraint *sum = &state->model->constraints[index];
    double *lows = state->bounds, *highs = lows + sum->count;
    uint32_t *open = state->hits, open_count = 0;
    interval total = {0, 0};
    for (uint32_t i = 0; i < sum->count; i++) {
        interval terms = terms_left(state, &sum->members[i]);
        total.low += lows[i] = terms.low;
        total.high += highs[i] = terms.high;
        open[open_count] = i;
        open_count += terms.low < terms.high;
    }
    for (uint32_t i = from; i < to && !state->has_failed; i++) {
        interval allowed = {sum->least - (total.high - highs[i]),
                            sum->most - (total.low - lows[i])};
        if (allowed.low > lows[i] || allowed.high < highs[i])
            ML_TRY(keep_terms(state, index, &sum->members[i], allowed));
    }
    if (open_count != 2 || !ml_csp_is_equation(sum))
        return ML_OK;
    double rest = total.low - lows[open[0]] - lows[open[1]];
    for (int side = 0; side < 2 && !state->has_failed; side++)
        if (open[side] >= from && open[side] < to)
            ML_TRY(keep_supported(state, index, &sum->members[open[side]],
                                  &sum->members[open[1 - side]],
                                  (interval){sum->least - rest, sum->most - rest}));
    return ML_OK;
}
