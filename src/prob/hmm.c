#include "prob/hmm.h"

/* Beside a sum of this size, the terms below ML_TINY are lost in rounding. */
static const double LEAST_ROBUST_SUM = 1e-80;

ml_status ml_hmm_open(ml_hmm *hmm, size_t states, size_t symbols, ml_arena *arena)
{
    size_t width = (states + ML_HMM_LANES - 1) / ML_HMM_LANES * ML_HMM_LANES;
    *hmm = (ml_hmm){.states = states, .symbols = symbols, .width = width};
    ML_TAKE(arena, hmm->start, width);
    ML_TAKE(arena, hmm->transitions, (uint64_t)states * width);
    ML_TAKE(arena, hmm->arrivals, (uint64_t)states * width);
    ML_TAKE(arena, hmm->emissions, ((uint64_t)symbols + 1) * width);
    ML_TRY(arena->status);
    for (size_t state = 0; state < states; state++)
        hmm->emissions[symbols * width + state] = 1;
    return ML_OK;
}

void ml_hmm_complete(ml_hmm *hmm)
{
    hmm->has_tiny_transition = false;
    for (size_t from = 0; from < hmm->states; from++) {
        for (size_t to = 0; to < hmm->states; to++) {
            double chance = hmm->transitions[from * hmm->width + to];
            hmm->arrivals[to * hmm->width + from] = chance;
            hmm->has_tiny_transition |= chance > 0 && chance < ML_TINY * ML_TINY;
        }
    }
}

/* Leaves out the entries that are logarithms, and gives whether there were any. */
ML_VECTORISED static bool propagate_plainly(const ml_hmm *hmm, const ml_chance *vector,
                                            const double *matrix, double *restrict out)
{
    const size_t width = hmm->width, states = hmm->states;
    bool has_logarithm = false;
    ML_HMM_EACH_STRIP(at, count, width, {
        ml_hmm_lanes sums[ML_HMM_STRIP], *to = (ml_hmm_lanes *)(out + at);
        for (size_t g = 0; g < count; g++)
            sums[g] = (ml_hmm_lanes){0};
        for (size_t i = 0; i < states; i++) {
            const ml_hmm_lanes *row = (const ml_hmm_lanes *)(matrix + i * width + at);
            if (vector[i] <= 0) {
                has_logarithm |= vector[i] < 0;
                continue;
            }
            for (size_t g = 0; g < count; g++)
                sums[g] += vector[i] * row[g];
        }
        for (size_t g = 0; g < count; g++)
            to[g] = sums[g];
    })
    return has_logarithm;
}

void ml_hmm_propagate(const ml_hmm *hmm, const ml_chance *vector, const double *matrix,
                      ml_chance *out)
{
    if (!propagate_plainly(hmm, vector, matrix, out) && !hmm->has_tiny_transition)
        return;
    const double *columns = matrix == hmm->transitions ? hmm->arrivals : hmm->transitions;
    for (size_t j = 0; j < hmm->states; j++) {
        if (out[j] >= LEAST_ROBUST_SUM)
            continue;
        const double *column = columns + j * hmm->width;
        out[j] = 0;
        for (size_t i = 0; i < hmm->states; i++) {
            if (column[i] != 0)
                out[j] = ml_chance_sum(out[j], ml_chance_product(vector[i], column[i]));
        }
    }
}

/* Gives whether every product was an ordinary one. */
ML_VECTORISED static bool multiply_plainly(size_t width, const double *a, const double *b,
                                           double *restrict out)
{
    ml_hmm_mask doubtful = {0};
    for (size_t i = 0; i < width; i += ML_HMM_LANES) {
        ml_hmm_lanes x = ML_HMM_AT(a + i), y = ML_HMM_AT(b + i), product = x * y;
        ML_HMM_AT(out + i) = product;
        doubtful |= (ml_hmm_mask)((x < 0) | ((product < ML_TINY) & (x != 0) & (y != 0)));
    }
    return !(doubtful[0] | doubtful[1] | doubtful[2] | doubtful[3]);
}

void ml_hmm_multiply(const ml_hmm *hmm, const ml_chance *a, const ml_chance *b, ml_chance *out)
{
    if (multiply_plainly(hmm->width, a, b, out))
        return;
    for (size_t i = 0; i < hmm->states; i++)
        out[i] = ml_chance_product(a[i], b[i]);
}

/* Gives 0, and changes nothing, unless the entries and their total are all ordinary. */
ML_VECTORISED static double normalise_plainly(size_t width, double *vector)
{
    ml_hmm_lanes sums = {0};
    ml_hmm_mask logarithms = {0};
    for (size_t i = 0; i < width; i += ML_HMM_LANES) {
        sums += ML_HMM_AT(vector + i);
        logarithms |= (ml_hmm_mask)(ML_HMM_AT(vector + i) < 0);
    }
    double total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    if ((logarithms[0] | logarithms[1] | logarithms[2] | logarithms[3]) || total < ML_TINY)
        return 0;
    double scale = 1 / total;
    for (size_t i = 0; i < width; i += ML_HMM_LANES)
        ML_HMM_AT(vector + i) *= scale;
    return total;
}

ml_chance ml_hmm_normalise(const ml_hmm *hmm, ml_chance *vector)
{
    double total = normalise_plainly(hmm->width, vector);
    return total > 0 ? total : ml_chances_normalise(vector, hmm->states);
}

double *ml_hmm_values(const ml_hmm *hmm, const ml_chance *vector, double *out)
{
    for (size_t i = 0; i < hmm->states; i++)
        out[i] = ml_chance_value(vector[i]);
    return out;
}
