#include "learn/calibration.h"

#include <math.h>

#include "core/cholesky.h"

enum { MOST_STEPS = 100 };
static const double SETTLED = 1e-10, SHORTEST_STEP = 1e-10, LEAST_PROBABILITY = 1e-7;

static double chance_of(ml_sigmoid sigmoid, double score)
{
    return 1 / (1 + exp(-(sigmoid.slope * score + sigmoid.offset)));
}

typedef struct {
    const double *scores, *weights;
    size_t count, negatives;
    double targets[2]; /* short of 0 and 1, so that the slope stays finite */
} sample;

typedef struct {
    double loss, gradient[2], curvature[4];
} expansion;

static expansion expand(const sample *from, ml_sigmoid sigmoid)
{
    expansion at = {0};
    for (size_t i = 0; i < from->count; i++) {
        double score = from->scores[i], weight = from->weights[i];
        double target = from->targets[i >= from->negatives], chance = chance_of(sigmoid, score);
        double odds = sigmoid.slope * score + sigmoid.offset;
        double error = weight * (chance - target), curvature = weight * chance * (1 - chance);
        at.loss += weight * (fmax(odds, 0) - log(fmax(chance, 1 - chance)) - target * odds);
        at.gradient[0] += error * score;
        at.gradient[1] += error;
        at.curvature[0] += curvature * score * score;
        at.curvature[2] += curvature * score;
        at.curvature[3] += curvature;
    }
    return at;
}

/* Newton's method, halving any step that does not lower the cross-entropy. */
ml_sigmoid ml_sigmoid_fit(const double *scores, const double *weights, size_t count,
                          size_t negatives)
{
    double positives = (double)(count - negatives);
    sample from = {scores, weights, count, negatives};
    from.targets[0] = 1 / ((double)negatives + 2);
    from.targets[1] = (positives + 1) / (positives + 2);
    ml_sigmoid best = {0, 0};
    expansion at = expand(&from, best);
    for (int step = 0; step < MOST_STEPS; step++) {
        ml_cholesky(at.curvature, 2);
        ml_cholesky_solve(at.curvature, 2, at.gradient);
        ml_sigmoid trial;
        expansion next;
        double length = 1;
        do {
            trial = (ml_sigmoid){best.slope - length * at.gradient[0],
                                 best.offset - length * at.gradient[1]};
            next = expand(&from, trial);
            length /= 2;
        } while (!(next.loss <= at.loss * (1 + SETTLED)) && length > SHORTEST_STEP);
        if (!(next.loss < at.loss * (1 - SETTLED)))
            break;
        best = trial;
        at = next;
    }
    return best;
}

/* It minimises pᵀ Q p where p adds up to 1, so p is in proportion to the x with (Q + 1) x = 1. */
void ml_couple_contests(const ml_sigmoid *sigmoids, const double *scores, size_t classes,
                        double *out, double *scratch)
{
    for (size_t i = 0; i < classes; i++)
        out[i] = scratch[i * classes + i] = 1;
    for (size_t i = 0, contest = 0; i < classes; i++) {
        for (size_t j = i + 1; j < classes; j++, contest++) {
            double second = chance_of(sigmoids[contest], scores[contest]);
            second = fmin(fmax(second, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
            scratch[i * classes + i] += second * second;
            scratch[j * classes + j] += (1 - second) * (1 - second);
            scratch[j * classes + i] = 1 - second * (1 - second);
        }
    }
    ml_cholesky(scratch, classes);
    ml_cholesky_solve(scratch, classes, out);
    double total = 0;
    for (size_t i = 0; i < classes; i++)
        total += out[i] = fmax(out[i], 0);
    for (size_t i = 0; i < classes; i++)
        out[i] /= total;
}

void ml_favour_winner(double *probabilities, size_t classes, size_t winner)
{
    double level = probabilities[winner];
    for (size_t round = 0; round < classes; round++) {
        double total = probabilities[winner], count = 1;
        for (size_t i = 0; i < classes; i++)
            if (i != winner && probabilities[i] > level)
                total += probabilities[i], count++;
        if (!(total / count > level))
            break;
        level = total / count;
    }
    for (size_t i = 0; i < classes; i++)
        probabilities[i] = i == winner ? nextafter(level, 1) : fmin(probabilities[i], level);
}
