#include "learn/logistic.h"

#include <string.h>

#include "core/cholesky.h"
#include "core/denormals.h"
#include "core/lanes.h"
#include "core/product.h"
#include "learn/lbfgs.h"
#include "learn/packed_rows.h"
#include "learn/points.h"
#include "learn/row_sums.h"

enum {
    BLOCK_ROWS = 108,
    TASK_WORK = 1 << 23,
    WIDEST_FACTOR = 1200, /* with more features, the preconditioner is only a diagonal */
    SAMPLE_ROWS = 1000,   /* for it, and SAMPLE_PER_FEATURE more for each feature */
    SAMPLE_PER_FEATURE = 4,
    TASK_ROWS_FOR_WORDS = 8192, /* fewer would not repay adding up a gradient for every word */
};

typedef enum { SAMPLING, DESCENDING, DONE } phase;

struct ml_logistic {
    ml_alloc *alloc;
    const ml_encoder *encoder;
    const ml_match *training;
    ml_logistic_settings settings;
    phase phase;
    size_t side;    /* the features, and then the constant 1 */
    size_t outputs; /* the classes that have weights */
    double total_weight;
    bool converged;

    /* A table is encoded once, in the first pass, in one of these forms. Images are not kept. */
    float *dense;
    ml_active_features *sparse;
    ml_packed_rows packed; /* in the place of `dense` after that pass, where it pays */

    float *trial; /* side × outputs */
    ml_lbfgs search;
    ml_row_sums pass; /* the gradient, and then the loss */
    double *gradient; /* class by class, for sparse rows, whose pass has it feature by feature */

    /* The features' mean products, and then the preconditioner. Without `factor`, only squares. */
    double *factor, *diagonal;
    double *word_means; /* over the rows */
    size_t sampled, sample_rows;
};

ML_VECTORISED static void exponentiate_scores(float *scores, size_t count)
{
    ML_EACH_GROUP(i, n, count, ML_STORE_FIRST(scores + i, n, ML_EXP_OF(ml_load(scores + i, n))));
}

static double weight_of(const ml_logistic *run, size_t row)
{
    return (run->settings.row_weights ? run->settings.row_weights[row] : 1) / run->total_weight;
}

/* Gives the rows' loss, and replaces each score by the loss's slope in it. A class without weights
 * scores 0, so for two classes it is enough to keep whichever score is the lower. */
static double score_errors(const ml_logistic *run, size_t first, size_t rows, float *scores)
{
    size_t outputs = run->outputs;
    const uint32_t *labels = run->settings.labels + first;
    float below_top[BLOCK_ROWS], signs[BLOCK_ROWS];
    for (size_t i = 0; i < rows; i++) {
        float *own = scores + i * outputs, top = own[0];
        if (outputs == 1) {
            signs[i] = top;
            top = labels[i] ? -top : top;
            below_top[i] = (top + fabsf(top)) / 2;
            own[0] = -fabsf(top);
            continue;
        }
        for (size_t k = 1; k < outputs; k++)
            top = own[k] > top ? own[k] : top;
        below_top[i] = top - own[labels[i]];
        for (size_t k = 0; k < outputs; k++)
            own[k] -= top;
    }
    exponentiate_scores(scores, rows * outputs);
    double loss = 0;
    for (size_t i = 0; i < rows; i++) {
        float *own = scores + i * outputs;
        double weight = weight_of(run, first + i), total = outputs == 1;
        for (size_t k = 0; k < outputs; k++)
            total += own[k];
        loss += weight * (below_top[i] + logf((float)total));
        if (outputs == 1) {
            own[0] = (float)(weight * (0.5 - labels[i] + copysign(1 / total - 0.5, signs[i])));
            continue;
        }
        own[labels[i]] = (float)(own[labels[i]] - total);
        for (size_t k = 0; k < outputs; k++)
            own[k] *= (float)(weight / total);
    }
    return loss;
}

static void encode_row(const ml_logistic *run, size_t row, float *out)
{
    ml_encode_rows_floats(run->encoder, run->training, NULL, row, 1, out);
    out[run->side - 1] = 1;
}

/* out[rows][columns] = left[depth][rows]ᵀ × right[depth][columns], added to `sums`. */
static void add_products(const float *left, size_t rows, const float *right, size_t columns,
                         size_t depth, float *out, double *sums)
{
    ml_multiply(&(ml_product){rows, columns, depth, left, .down = {1}, .across = {rows},
                              .right = right, .right_step = columns, .out = out,
                              .out_step = columns});
    for (size_t i = 0; i < rows * columns; i++)
        sums[i] += out[i];
}

static void add_dense_rows(void *self, size_t first, size_t end, double *sums, double *room)
{
    const ml_logistic *run = self;
    size_t side = run->side, outputs = run->outputs;
    float *scores = (float *)room, *slopes = scores + BLOCK_ROWS * outputs;
    unsigned mode = ml_flush_denormals();
    for (; first < end; first += BLOCK_ROWS) {
        size_t rows = ML_MIN(BLOCK_ROWS, end - first);
        float *block = run->dense ? run->dense + first * side : slopes + outputs * side;
        for (size_t i = 0; (!run->dense || run->search.steps == 0) && i < rows; i++)
            encode_row(run, first + i, block + i * side);
        ml_multiply(&(ml_product){rows, outputs, side, block, .down = {side}, .across = {1},
                                  .right = run->trial, .right_step = outputs, .out = scores,
                                  .out_step = outputs});
        sums[outputs * side] += score_errors(run, first, rows, scores);
        add_products(scores, outputs, block, side, rows, slopes, sums);
    }
    ml_restore_denormals(mode);
}

/* The usual row's part in the scores and in the gradient is worked out once for all these rows. */
static void add_packed_rows(void *self, size_t row, size_t end, double *sums, double *room)
{
    const ml_logistic *run = self;
    const ml_packed_rows *packed = &run->packed;
    size_t side = run->side, outputs = run->outputs;
    double *usual_scores = room, *errors = room + outputs;
    float *scores = (float *)(errors + outputs);
    memset(room, 0, 2 * outputs * sizeof *room);
    for (size_t f = 0; f < side; f++)
        for (size_t k = 0; k < outputs; k++)
            usual_scores[k] += (double)packed->usual[f] * run->trial[f * outputs + k];
    for (; row < end; row++) {
        const ml_unusual_cell *cells = packed->cells + packed->starts[row];
        size_t count = packed->starts[row + 1] - packed->starts[row];
        for (size_t k = 0; k < outputs; k++) {
            double score = usual_scores[k];
            for (size_t i = 0; i < count; i++)
                score += (double)cells[i].excess * run->trial[cells[i].column * outputs + k];
            scores[k] = (float)score;
        }
        sums[outputs * side] += score_errors(run, row, 1, scores);
        for (size_t k = 0; k < outputs; k++) {
            errors[k] += scores[k];
            for (size_t i = 0; i < count; i++)
                sums[k * side + cells[i].column] += (double)cells[i].excess * scores[k];
        }
    }
    for (size_t k = 0; k < outputs; k++)
        for (size_t f = 0; f < side; f++)
            sums[k * side + f] += packed->usual[f] * errors[k];
}

static double active_value(const ml_logistic *run, ml_active_features input, size_t feature)
{
    return isnan(input.value) ? run->encoder->features[feature].fill : input.value;
}

/* Adds the terms' weighted sum to the score of each class. */
ML_VECTORISED static void score_bag(ml_bag bag, const float *weights, size_t outputs,
                                    float *restrict scores)
{
    if (outputs == 1) {
        for (size_t i = 0; i < bag.count; i++)
            *scores += (float)bag.entries[i].weight * weights[bag.entries[i].term];
        return;
    }
    for (size_t i = 0; i < bag.count; i++)
        for (size_t k = 0; k < outputs; k++)
            scores[k] += (float)bag.entries[i].weight * weights[bag.entries[i].term * outputs + k];
}

ML_VECTORISED static void add_bag_slopes(ml_bag bag, const float *errors, size_t outputs,
                                         double *restrict sums)
{
    if (outputs == 1) {
        for (size_t i = 0; i < bag.count; i++)
            sums[bag.entries[i].term] += bag.entries[i].weight * *errors;
        return;
    }
    for (size_t i = 0; i < bag.count; i++)
        for (size_t k = 0; k < outputs; k++)
            sums[bag.entries[i].term * outputs + k] += bag.entries[i].weight * errors[k];
}

static void add_sparse_rows(void *self, size_t row, size_t end, double *sums, double *room)
{
    const ml_logistic *run = self;
    size_t side = run->side, outputs = run->outputs, inputs = run->training->schema->input_count;
    size_t first_word = run->encoder->width * outputs;
    float *scores = (float *)room;
    for (; row < end; row++) {
        ml_active_features *own = run->sparse + row * (inputs + 1);
        ml_bag bag = run->settings.bags ? ml_bags_get(run->settings.bags, row) : (ml_bag){0};
        for (size_t i = 0; run->search.steps == 0 && i < inputs; i++)
            own[i] = ml_encode_input(run->encoder, i, ml_match_value(run->training, row, i));
        own[inputs] = (ml_active_features){(uint32_t)side - 1, 1, 1};

        memset(scores, 0, outputs * sizeof *scores);
        for (size_t i = 0; i <= inputs; i++)
            for (size_t f = own[i].first; f < own[i].first + own[i].count; f++)
                for (size_t k = 0; k < outputs; k++)
                    scores[k] += (float)active_value(run, own[i], f) * run->trial[f * outputs + k];
        score_bag(bag, run->trial + first_word, outputs, scores);
        sums[outputs * side] += score_errors(run, row, 1, scores);

        for (size_t i = 0; i <= inputs; i++)
            for (size_t f = own[i].first; f < own[i].first + own[i].count; f++)
                for (size_t k = 0; k < outputs; k++)
                    sums[f * outputs + k] += active_value(run, own[i], f) * scores[k];
        add_bag_slopes(bag, scores, outputs, sums + first_word);
    }
}

/* Words are not centred, since that would fill their zeroes, and so a common word acts much as the
 * intercept does. This solves as though they were centred, which saves many iterations. */
static void solve_diagonal(const ml_logistic *run, double *vector)
{
    size_t words = run->settings.bags ? run->settings.bags->terms : 0;
    double *of_words = vector + run->encoder->width, *intercept = vector + run->side - 1;
    ml_add_scaled(of_words, run->word_means, -*intercept, words);
    for (size_t i = 0; i < run->side; i++)
        vector[i] /= run->diagonal[i];
    *intercept -= ml_dot(of_words, run->word_means, words);
}

static void precondition(void *self, double *vector)
{
    const ml_logistic *run = self;
    for (size_t k = 0; k < run->outputs; k++, vector += run->side) {
        if (run->factor)
            ml_cholesky_solve(run->factor, run->side, vector);
        else
            solve_diagonal(run, vector);
    }
}

/* Leaves each feature's mean square in `diagonal`, and for a word its variance. */
static void measure_features(ml_logistic *run)
{
    const ml_encoder *encoder = run->encoder;
    for (size_t i = 0; i < encoder->width; i++)
        run->diagonal[i] = encoder->features[i].level >= 0 ? encoder->features[i].fill : 1;
    run->diagonal[run->side - 1] = 1;

    const ml_bags *bags = run->settings.bags;
    if (!bags)
        return;
    double *variances = run->diagonal + encoder->width, share = 1 / (double)bags->count;
    for (size_t i = 0; i < bags->ends[bags->count - 1]; i++) {
        ml_bag_entry entry = bags->entries[i];
        run->word_means[entry.term] += share * entry.weight;
        variances[entry.term] += share * entry.weight * entry.weight;
    }
    /* A word that every text has alike counts as though one text differed. */
    for (size_t term = 0; term < bags->terms; term++) {
        double squared_mean = run->word_means[term] * run->word_means[term];
        variances[term] = fmax(variances[term] - squared_mean, share * variances[term]);
    }
}

/* The second derivatives are about the features' mean products times p (1 - p). With that guess,
 * columns that go together, as neighbouring pixels do, cost few more iterations than others. */
static void end_sampling(ml_logistic *run)
{
    size_t side = run->side;
    double curvature = 0.25 / (double)run->outputs, rows = (double)ML_MAX(run->sampled, 1);
    if (!run->factor)
        measure_features(run);
    for (size_t i = 0; i < side; i++) {
        double penalty = i + 1 < side ? run->settings.penalties[i] : 0;
        if (run->factor) {
            for (size_t j = 0; j <= i; j++)
                run->factor[i * side + j] *= curvature / rows;
            run->factor[i * side + i] += penalty + curvature / rows;
        } else {
            run->diagonal[i] = penalty + curvature * run->diagonal[i];
        }
    }
    if (run->factor)
        ml_cholesky(run->factor, side);
    run->phase = DESCENDING;
}

static void sample_block(ml_logistic *run)
{
    size_t side = run->side, rows = ML_MIN(BLOCK_ROWS, run->sample_rows - run->sampled);
    float *block = (float *)(run->factor + side * side);
    for (size_t i = 0; i < rows; i++, run->sampled++)
        encode_row(run, (uint64_t)run->sampled * run->training->data->rows / run->sample_rows,
                   block + i * side);
    add_products(block, side, block, side, rows, block + BLOCK_ROWS * side, run->factor);
}

/* True when it was an iteration, and not a trial that went too far. */
static bool end_pass(ml_logistic *run)
{
    size_t side = run->side, outputs = run->outputs;
    ml_lbfgs *search = &run->search;
    double *gradient = run->pass.totals, value = gradient[outputs * side], steepest = 0;
    if (run->gradient) {
        gradient = run->gradient;
        for (size_t i = 0; i < side; i++)
            for (size_t k = 0; k < outputs; k++)
                gradient[k * side + i] = run->pass.totals[i * outputs + k];
    }
    for (size_t k = 0; k < outputs; k++) {
        for (size_t i = 0; i < side; i++) {
            double weight = search->trial[k * side + i];
            double pull = i + 1 < side ? run->settings.penalties[i] * weight : 0;
            value += pull * weight / 2;
            gradient[k * side + i] += pull;
            steepest = ML_MAX(fabs(gradient[k * side + i]), steepest);
        }
    }
    bool accepted = ml_lbfgs_advance(search, value, gradient);
    run->converged = search->stuck || (accepted && steepest <= run->settings.tolerance);
    if (run->converged || search->steps > run->settings.most_iterations)
        run->phase = DONE;
    for (size_t i = 0; i < side; i++)
        for (size_t k = 0; k < outputs; k++)
            run->trial[i * outputs + k] = (float)search->trial[k * side + i];
    return accepted;
}

static ml_status pack_dense_rows(ml_logistic *run)
{
    ML_TRY(
        ml_pack_rows(run->alloc, run->dense, run->training->data->rows, run->side, &run->packed));
    if (run->packed.cells) {
        ml_free(run->alloc, run->dense);
        run->dense = NULL;
        run->pass.add = add_packed_rows;
    }
    return ML_OK;
}

ml_status ml_logistic_step(ml_logistic *run, size_t budget)
{
    for (; budget > 0 && run->phase != DONE; budget--) {
        if (run->phase == SAMPLING && run->sampled < run->sample_rows)
            sample_block(run);
        else if (run->phase == SAMPLING)
            end_sampling(run);
        else if (ml_row_sums_step(&run->pass) && end_pass(run)) {
            if (run->dense && run->search.steps == 1)
                ML_TRY(pack_dense_rows(run));
            break;
        }
    }
    return run->phase == DONE ? ML_OK : ML_PAUSED;
}

static ml_status make_room(ml_logistic *run)
{
    size_t side = run->side, rows = run->training->data->rows;
    size_t inputs = run->training->schema->input_count;
    bool is_sparse = run->pass.add == add_sparse_rows;
    if (is_sparse) {
        run->sparse = ml_malloc(run->alloc, rows, (inputs + 1) * sizeof *run->sparse);
        run->gradient = ml_malloc(run->alloc, side, run->outputs * sizeof *run->gradient);
        if (!run->sparse || !run->gradient)
            return ML_NO_MEMORY;
    } else if (!run->training->images) {
        run->dense = ml_malloc(run->alloc, rows, side * sizeof *run->dense);
        if (!run->dense)
            return ML_NO_MEMORY;
    }
    /* For a wide table of few rows, the factor would cost more than the iterations it saves. */
    if (is_sparse || side > WIDEST_FACTOR || side > ML_MAX(rows / 2, BLOCK_ROWS)) {
        run->diagonal = ml_calloc(run->alloc, side, 2 * sizeof(double));
        run->word_means = run->diagonal ? run->diagonal + side : NULL;
    } else {
        run->factor = ml_calloc(run->alloc, side, (2 * side + BLOCK_ROWS) * sizeof(double));
        run->sample_rows = ML_MIN(rows, SAMPLE_ROWS + SAMPLE_PER_FEATURE * side);
    }
    run->trial = ml_calloc(run->alloc, side, run->outputs * sizeof *run->trial);
    return (run->factor || run->diagonal) && run->trial ? ML_OK : ML_NO_MEMORY;
}

/* Cuts the rows into tasks, and sizes a worker's room. */
static void plan_pass(ml_logistic *run)
{
    size_t side = run->side, outputs = run->outputs;
    size_t row_size = run->sparse ? run->training->schema->input_count : side;
    size_t row_work = row_size * (outputs + 8) + 256;
    run->pass.size = outputs * side + 1;
    run->pass.task_rows = (TASK_WORK / BLOCK_ROWS / row_work + 1) * BLOCK_ROWS;
    if (run->settings.bags)
        run->pass.task_rows = TASK_ROWS_FOR_WORDS;
    if (run->sparse)
        run->pass.room_size = outputs;
    else
        run->pass.room_size = (BLOCK_ROWS + side) * outputs + (run->dense ? 0 : BLOCK_ROWS * side);
}

ml_status ml_logistic_new(ml_alloc *alloc, const ml_encoder *encoder, const ml_match *training,
                          ml_logistic_settings settings, ml_pool *pool, ml_logistic **out)
{
    ml_logistic *run = *out = ml_malloc(alloc, 1, sizeof *run);
    if (!run)
        return ML_NO_MEMORY;
    size_t side = encoder->width + (settings.bags ? settings.bags->terms : 0) + 1;
    size_t outputs = settings.classes == 2 ? 1 : settings.classes, rows = training->data->rows;
    bool is_sparse = settings.bags || ml_encoder_is_sparse(encoder, training->schema);
    *run = (ml_logistic){alloc, encoder, training, settings, .side = side, .outputs = outputs};
    for (size_t row = 0; row < rows; row++)
        run->total_weight += settings.row_weights ? settings.row_weights[row] : 1;
    run->pass = (ml_row_sums){pool, is_sparse ? add_sparse_rows : add_dense_rows, run, rows};
    ML_TRY(make_room(run));
    plan_pass(run);
    run->search = (ml_lbfgs){outputs * side, precondition, run};
    ML_TRY(ml_row_sums_init(alloc, &run->pass));
    return ml_lbfgs_init(alloc, &run->search);
}

void ml_logistic_hurry(ml_logistic *run)
{
    if (run->search.steps == 0)
        run->search.value = log((double)run->settings.classes);
    run->phase = DONE;
}

ml_logistic_fit ml_logistic_result(const ml_logistic *run)
{
    return (ml_logistic_fit){run->search.point, run->search.value, run->search.steps,
                             run->converged};
}

void ml_logistic_free(ml_logistic *run)
{
    if (!run)
        return;
    ml_row_sums_free(run->alloc, &run->pass);
    ml_lbfgs_free(run->alloc, &run->search);
    ml_free(run->alloc, run->dense);
    ml_free(run->alloc, run->sparse);
    ml_free(run->alloc, run->gradient);
    ml_packed_rows_free(run->alloc, &run->packed);
    ml_free(run->alloc, run->factor);
    ml_free(run->alloc, run->diagonal);
    ml_free(run->alloc, run->trial);
    ml_free(run->alloc, run);
}
