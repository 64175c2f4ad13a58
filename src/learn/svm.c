#include "learn/svm.h"

#include <string.h>

#include "learn/smo.h"

enum { FOLDS = 5, HURRIED_ROWS = 16 };

struct ml_svm {
    ml_alloc *alloc;
    ml_svm_settings settings;
    size_t rows;
    uint32_t *order, *members;
    size_t *starts; /* of each class in `order`, and then its end */
    double *coefficients, *biases, *margins;
    double *weights, *held_out; /* for each member: its weight, and its score in its own fold */
    ml_sigmoid *sigmoids;
    ml_kernel_cache cache;
    ml_smo smo;
    size_t first, second, fold;
    bool has_begun, is_hurried;
    ml_svm_fit fit;
};

static size_t size_of(const ml_svm *run, size_t label)
{
    return run->starts[label + 1] - run->starts[label];
}

/* A class's only row cannot be spared, and is scored by machines that have seen it. */
static bool is_held_out(const ml_svm *run, size_t member)
{
    size_t label = member < size_of(run, run->first) ? run->first : run->second;
    return run->settings.calibrate && member % FOLDS == run->fold && size_of(run, label) > 1;
}

static ml_status begin_problem(ml_svm *run)
{
    size_t negatives = size_of(run, run->first), count = negatives + size_of(run, run->second);
    for (size_t i = 0; i < count; i++) {
        uint32_t row = run->order[i < negatives ? run->starts[run->first] + i
                                                : run->starts[run->second] + i - negatives];
        run->members[i] = row;
        run->weights[i] = run->settings.row_weights ? run->settings.row_weights[row] : 1;
        run->smo.bounds[i] = is_held_out(run, i) ? 0 : run->settings.cost * run->weights[i];
    }
    if (run->fold == 0 && !ml_kernel_cache_begin(&run->cache, run->members, count))
        return ML_INVALID;
    ml_smo_begin(&run->smo, negatives);
    run->has_begun = true;
    return ML_OK;
}

static void keep_machine(ml_svm *run)
{
    const ml_smo *smo = &run->smo;
    size_t first = run->first, second = run->second, count = run->cache.count;
    memcpy(run->coefficients + ml_svm_opponent(first, second) * run->rows + run->starts[first],
           smo->coefficients, smo->negatives * sizeof(double));
    memcpy(run->coefficients + ml_svm_opponent(second, first) * run->rows + run->starts[second],
           smo->coefficients + smo->negatives, (count - smo->negatives) * sizeof(double));
    double squared_weights = 0;
    for (size_t i = 0; i < count; i++)
        squared_weights += smo->coefficients[i] * (ml_smo_sign(smo, i) - smo->errors[i]);
    run->margins[run->fit.contests] = 2 / sqrt(fmax(squared_weights, 0));
    run->biases[run->fit.contests] = ml_smo_bias(smo);
}

/* True after the last fold. */
static bool keep_fold(ml_svm *run)
{
    const ml_smo *smo = &run->smo;
    double bias = ml_smo_bias(smo);
    for (size_t i = run->fold; i < run->cache.count; i += FOLDS)
        run->held_out[i] = ml_smo_sign(smo, i) - smo->errors[i] + bias;
    run->fold = (run->fold + 1) % FOLDS;
    if (run->fold == 0)
        run->sigmoids[run->fit.contests] =
            ml_sigmoid_fit(run->held_out, run->weights, run->cache.count, smo->negatives);
    return run->fold == 0;
}

static void end_problem(ml_svm *run, bool converged)
{
    run->fit.converged = run->fit.converged && converged;
    run->fit.moves += run->smo.moves;
    run->has_begun = false;
    if (!run->settings.calibrate)
        keep_machine(run);
    else if (!keep_fold(run))
        return;
    run->fit.contests++;
    if (++run->second == run->settings.classes)
        run->second = ++run->first + 1;
}

ml_status ml_svm_step(ml_svm *run, size_t budget)
{
    const ml_svm_settings *settings = &run->settings;
    for (; budget > 0 && run->fit.contests < ml_svm_contests(settings->classes); budget--) {
        if (!run->has_begun)
            ML_TRY(begin_problem(run));
        bool converged = ml_smo_round(&run->smo, run->is_hurried ? HURRIED_ROWS : ML_MOST_FETCHED,
                                      settings->tolerance, settings->most_moves);
        if (converged || run->is_hurried || run->smo.moves >= settings->most_moves)
            end_problem(run, converged);
    }
    return run->fit.contests < ml_svm_contests(settings->classes) ? ML_PAUSED : ML_OK;
}

/* Gives the size of the two largest classes together. */
static size_t sort_by_class(ml_svm *run)
{
    size_t classes = run->settings.classes, largest = 0, runner_up = 0;
    for (size_t row = 0; row < run->rows; row++)
        run->starts[run->settings.labels[row]]++;
    for (size_t label = 0; label < classes; label++) {
        runner_up = ML_MAX(runner_up, ML_MIN(largest, run->starts[label]));
        largest = ML_MAX(largest, run->starts[label]);
    }
    for (size_t label = 1; label <= classes; label++)
        run->starts[label] += run->starts[label - 1];
    for (size_t row = run->rows; row-- > 0;)
        run->order[--run->starts[run->settings.labels[row]]] = (uint32_t)row;
    return largest + runner_up;
}

ml_status ml_svm_new(ml_alloc *alloc, const ml_points *points, ml_svm_settings settings,
                     ml_pool *pool, ml_svm **out)
{
    size_t rows = points->rows, classes = settings.classes, contests = ml_svm_contests(classes);
    ml_svm *run = *out = ml_malloc(alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    *run = (ml_svm){alloc, settings, rows, .second = 1};
    run->cache = (ml_kernel_cache){alloc, pool, points, settings.kernel};
    if (classes > ML_SVM_MOST_CLASSES)
        return ML_LIMIT;
    run->order = ml_malloc(alloc, rows, 2 * sizeof *run->order);
    run->starts = ml_calloc(alloc, classes + 1, sizeof *run->starts);
    run->weights = ml_calloc(alloc, rows, (classes + 1) * sizeof(double));
    run->biases = ml_calloc(alloc, contests, 2 * sizeof(double));
    run->sigmoids = ml_calloc(alloc, contests, sizeof *run->sigmoids);
    if (!run->order || !run->starts || !run->weights || !run->biases || !run->sigmoids)
        return ML_NO_MEMORY;
    run->members = run->order + rows;
    run->held_out = run->weights + rows;
    run->coefficients = run->held_out + rows;
    run->margins = run->biases + contests;
    run->fit = (ml_svm_fit){run->order,   run->coefficients, run->biases,
                            run->margins, run->sigmoids,     .converged = true};
    run->cache.most_members = sort_by_class(run);
    ML_TRY(ml_kernel_cache_init(&run->cache));
    return ml_smo_init(&run->smo, &run->cache);
}

void ml_svm_hurry(ml_svm *run)
{
    run->is_hurried = true;
}

const ml_svm_fit *ml_svm_result(const ml_svm *run)
{
    return &run->fit;
}

void ml_svm_free(ml_svm *run)
{
    if (!run)
        return;
    ml_smo_free(&run->smo);
    ml_kernel_cache_free(&run->cache);
    ml_free(run->alloc, run->order);
    ml_free(run->alloc, run->starts);
    ml_free(run->alloc, run->weights);
    ml_free(run->alloc, run->biases);
    ml_free(run->alloc, run->sigmoids);
    ml_free(run->alloc, run);
}

size_t ml_svm_vote(const double *scores, size_t classes, double *out)
{
    size_t winner = 0;
    memset(out, 0, classes * sizeof *out);
    for (size_t i = 0, contest = 0; i < classes; i++)
        for (size_t j = i + 1; j < classes; j++, contest++)
            out[i] -= scores[contest], out[j] += scores[contest];
    for (size_t i = 0; classes > 2 && i < classes; i++)
        out[i] /= 3 * (fabs(out[i]) + 1);
    for (size_t i = 0, contest = 0; classes > 2 && i < classes; i++)
        for (size_t j = i + 1; j < classes; j++, contest++)
            out[scores[contest] > 0 ? j : i]++;
    for (size_t i = 1; i < classes; i++)
        winner = out[i] > out[winner] ? i : winner;
    return winner;
}
