#include "tree/loss.h"

#include "core/lanes.h"
#include "core/sort.h"
#include "tree/weights.h"

enum { BLOCK = 1024, FEWEST_SHARED_SCORES = 8192 };

/* The most bits of a fixed-point derivative, and of a sum with its count. */
enum { ROUNDED_BITS = 50, SUM_BITS = 62 };

static const float LEAST_PROBABILITY = 1e-30F;

static size_t count_blocks(const ml_loss *loss)
{
    return (loss->examples->rows + BLOCK - 1) / BLOCK;
}

ml_status ml_loss_begin(ml_loss *loss, const double *starts)
{
    size_t rows = loss->examples->rows;
    loss->scores = ml_malloc(loss->alloc, rows, loss->outputs * sizeof *loss->scores);
    loss->probabilities =
        ml_malloc(loss->alloc, loss->classes ? rows : 0, loss->outputs * sizeof(float));
    loss->parts = ml_malloc(loss->alloc, count_blocks(loss), sizeof *loss->parts);
    if (!loss->scores || !loss->probabilities || !loss->parts)
        return ML_NO_MEMORY;
    for (size_t output = 0; output < loss->outputs; output++)
        for (size_t row = 0; row < rows; row++)
            loss->scores[output * rows + row] = starts[output] / loss->unit;
    for (size_t row = 0; row < rows; row++)
        loss->weight += ml_weight_of_row(loss->examples, row);
    return ML_OK;
}

ML_INLINE void exponentiate(float *values, size_t total)
{
    ML_EACH_GROUP(at, count, total,
                  ML_STORE_FIRST(values + at, count, ML_EXP_OF(ml_load(values + at, count))));
}

/* These two set the rows' probabilities, and in `own` that of each row's own class. */

ML_INLINE void apply_sigmoid(const ml_loss *loss, size_t first, size_t count, float *restrict own)
{
    const double *scores = loss->scores + first;
    const int32_t *labels = loss->examples->labels + first;
    float *restrict probabilities = loss->probabilities + first;
    for (size_t i = 0; i < count; i++)
        own[i] = (float)-scores[i];
    exponentiate(own, count);
    for (size_t i = 0; i < count; i++) {
        probabilities[i] = 1 / (1 + own[i]);
        own[i] = probabilities[i] * ((float)labels[i] + (float)(1 - labels[i]) * own[i]);
    }
}

ML_INLINE void apply_softmax(const ml_loss *loss, size_t first, size_t count, float *restrict own)
{
    size_t rows = loss->examples->rows;
    double tops[BLOCK];
    float totals[BLOCK];
    memcpy(tops, loss->scores + first, count * sizeof *tops);
    memset(totals, 0, count * sizeof *totals);
    for (size_t c = 1; c < loss->classes; c++)
        for (size_t i = 0; i < count; i++)
            tops[i] = ML_MAX(tops[i], loss->scores[c * rows + first + i]);
    for (size_t c = 0; c < loss->classes; c++) {
        float *restrict powers = loss->probabilities + c * rows + first;
        for (size_t i = 0; i < count; i++)
            powers[i] = (float)(loss->scores[c * rows + first + i] - tops[i]);
        exponentiate(powers, count);
        for (size_t i = 0; i < count; i++)
            totals[i] += powers[i];
    }
    for (size_t c = 0; c < loss->classes; c++)
        for (size_t i = 0; i < count; i++)
            loss->probabilities[c * rows + first + i] /= totals[i];
    for (size_t i = 0; i < count; i++)
        own[i] = loss->probabilities[(size_t)loss->examples->labels[first + i] * rows + first + i];
}

ML_VECTORISED static void measure_loss_of_block(void *user, size_t block, int worker)
{
    (void)worker;
    const ml_loss *loss = user;
    const ml_tree_examples *examples = loss->examples;
    size_t first = block * BLOCK, count = ML_MIN(BLOCK, examples->rows - first);
    double losses[BLOCK], sum = 0, scale = 1 / loss->unit;
    float own[BLOCK];
    if (loss->classes == 0) {
        for (size_t i = 0; i < count; i++) {
            double error = loss->scores[first + i] - examples->targets[first + i] * scale;
            losses[i] = error * error;
        }
    } else {
        if (loss->classes == 2)
            apply_sigmoid(loss, first, count, own);
        else
            apply_softmax(loss, first, count, own);
        for (size_t i = 0; i < count; i++)
            losses[i] = -ml_logarithm(own[i] + LEAST_PROBABILITY);
    }
    for (size_t i = 0; examples->weights && i < count; i++)
        losses[i] *= ml_weight_of_row(examples, first + i);
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += losses[i];
    loss->parts[block] = sum;
}

double ml_loss_measure(ml_loss *loss)
{
    bool is_large = loss->examples->rows * loss->outputs >= FEWEST_SHARED_SCORES;
    ml_pool_run(is_large ? loss->pool : NULL, count_blocks(loss), measure_loss_of_block, loss);
    loss->total = 0;
    for (size_t block = 0; block < count_blocks(loss); block++)
        loss->total += loss->parts[block];
    return loss->total / loss->weight * loss->unit * loss->unit;
}

/* The least power of two that takes so many bits to count up to the amount. */
static double unit_for(double amount, int bits)
{
    return ldexp(1, ilogb(fmax(amount, 1e-100)) + 1 - bits);
}

void ml_loss_choose_units(const ml_loss *loss, ml_sums_format *format)
{
    /* For numbers, the Cauchy-Schwarz inequality bounds the sum of the errors. */
    double gradients = loss->classes ? loss->weight : sqrt(loss->weight * loss->total);
    format->count_bits = ml_bit_length(loss->examples->rows);
    format->gradient_unit = unit_for(gradients, ROUNDED_BITS);
    format->hessian_unit = unit_for(loss->weight / (loss->classes ? 4 : 1),
                                    ML_MIN(ROUNDED_BITS, SUM_BITS - format->count_bits));
}

/* The nearest whole number, for a value under 2^ROUNDED_BITS. Unlike a cast, AVX2 can do it. */
ML_INLINE int64_t nearest(double value)
{
    const double shift = 0x1.8p52;
    int64_t bits, zero;
    value += shift;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&zero, &shift, sizeof zero);
    return bits - zero;
}

ML_INLINE void differentiate(const ml_loss *loss, size_t output, size_t first, size_t count,
                             double *restrict gradients, double *restrict hessians)
{
    const ml_tree_examples *examples = loss->examples;
    if (loss->classes == 0) {
        double scale = 1 / loss->unit;
        for (size_t i = 0; i < count; i++) {
            gradients[i] = loss->scores[first + i] - examples->targets[first + i] * scale;
            hessians[i] = 1;
        }
    } else {
        const float *probabilities = loss->probabilities + output * examples->rows + first;
        int32_t class = loss->classes == 2 ? 1 : (int32_t)output;
        for (size_t i = 0; i < count; i++) {
            double p = probabilities[i];
            gradients[i] = p - (double)(examples->labels[first + i] == class);
            hessians[i] = p * (1 - p);
        }
    }
    for (size_t i = 0; examples->weights && i < count; i++) {
        gradients[i] *= ml_weight_of_row(examples, first + i);
        hessians[i] *= ml_weight_of_row(examples, first + i);
    }
}

ML_VECTORISED ml_sums ml_loss_derive(const ml_loss *loss, size_t output,
                                     const ml_sums_format *format, const bool *drawn, size_t first,
                                     size_t end, ml_sums *of_row)
{
    int count_bits = format->count_bits;
    double per_gradient = 1 / format->gradient_unit, per_hessian = 1 / format->hessian_unit;
    ml_sums total = {0};
    for (; first < end; first += BLOCK) {
        size_t count = ML_MIN(BLOCK, end - first);
        double gradients[BLOCK], hessians[BLOCK];
        differentiate(loss, output, first, count, gradients, hessians);
        int64_t *restrict halves = (int64_t *)(of_row + first);
        for (size_t i = 0; i < count; i++) {
            halves[2 * i] = nearest(gradients[i] * per_gradient);
            halves[2 * i + 1] = nearest(hessians[i] * per_hessian) << count_bits | 1;
        }
        for (size_t row = first; drawn && row < first + count; row++)
            of_row[row] &= -(int64_t)drawn[row];
        for (size_t row = first; row < first + count; row++)
            total += of_row[row];
    }
    return total;
}

void ml_loss_free(ml_loss *loss)
{
    ml_free(loss->alloc, loss->scores);
    ml_free(loss->alloc, loss->probabilities);
    ml_free(loss->alloc, loss->parts);
}
