#include "neural/trainer.h"
#include "plain_net.h"
#include "unit.h"

typedef struct {
    size_t rows, steps;
    ml_design design;
} example;

/* clang-format off */
#define DENSE(n, f) {&ml_dense_layer, ML_##f, n}
#define CONV(n, f, ...) {&ml_conv_layer, ML_##f, n, __VA_ARGS__}
#define POOL(kind, ...) {&ml_##kind##_pool_layer, ML_LINEAR, 0, __VA_ARGS__}
#define EMBEDDING(n, known) {&ml_embedding_layer, ML_LINEAR, n, .symbols = (known)}
#define LSTM(n) {&ml_lstm_layer, ML_LINEAR, n}
#define PLAIN(n, f) {&ml_recurrent_layer, ML_##f, n}
#define DROPOUT {&ml_dropout_layer, .rate = 0.4F}
#define POINTWISE(n, f) {&ml_pointwise_layer, ML_##f, n}
#define NORM {&ml_norm_layer}
#define POSITIONS(n) {&ml_positions_layer, .positions = (n)}
#define ATTENTION(n, is_causal) {&ml_attention_layer, .heads = (n), .causal = (is_causal)}
#define ADD(n, f) {&ml_add_layer, ML_##f, .span = (n)}
#define BLOCK(n, heads) NORM, ATTENTION(heads, true), ADD(2, LINEAR), \
                        NORM, POINTWISE(2 * (n), GELU), POINTWISE(n, LINEAR), ADD(3, LINEAR)
#define LAYERS(...) {__VA_ARGS__}, sizeof((ml_layer[]){__VA_ARGS__}) / sizeof(ml_layer)
#define SQUARED ML_SQUARED_ERROR
#define ENTROPY ML_CROSS_ENTROPY

static const example EXAMPLES[] = {
    {1, 0, {{1, 1, 1}, LAYERS(DENSE(1, TANH)), SQUARED}},
    {7, 0, {{1, 1, 5}, LAYERS(DENSE(19, RELU), DENSE(9, LEAKY_RELU), DENSE(3, SOFTMAX)), ENTROPY, 3}},
    {5, 0, {{1, 1, 3}, LAYERS(DENSE(7, SOFTMAX), DROPOUT, DENSE(11, SOFTMAX)), SQUARED, 11}},
    {4, 0, {{1, 1, 2}, LAYERS(DENSE(4, SIGMOID), DENSE(1, SIGMOID)), ENTROPY, 2}},
    {3, 0, {{1, 1, 9}, LAYERS(DENSE(5, SIGMOID)), ENTROPY}},
    {3, 0, {{1, 1, 9}, LAYERS(DENSE(5, SOFTMAX)), ENTROPY}},
    {13, 0, {{1, 1, 67}, LAYERS(DENSE(130, RELU), DENSE(71, RELU), DENSE(2, LINEAR)), SQUARED}},
    {3, 0, {{7, 9, 3}, LAYERS(CONV(5, TANH, {3, 2, 1}, {2, 1, 0}), CONV(3, SIGMOID, {2, 1, 1}, {4, 3, 2}),
                              DENSE(4, SOFTMAX)), ENTROPY, 4}},
    {2, 0, {{9, 8, 1}, LAYERS(CONV(11, LINEAR, {1, 1, 0}, {3, 1, 1}), POOL(max, {3, 2}, {2, 1}),
                              POOL(average, {2, 1}, {3, 2})), SQUARED}},
    {2, 0, {{8, 7, 2}, LAYERS(POOL(average, {1, 1}, {2, 1}), CONV(3, TANH, {2, 1, 0}, {2, 1, 0}),
                              POOL(max, {2, 3}, {2, 2}), POOL(average, {2, 2}, {2, 2})), SQUARED}},
    {5, 0, {{11, 10, 1}, LAYERS(CONV(8, RELU, {3, 1, 1}, {3, 1, 1}), CONV(13, RELU, {3, 1, 1}, {3, 1, 1}),
                                POOL(max, {2, 2}, {2, 2}), DENSE(3, SOFTMAX)), ENTROPY, 3}},
    {2, 0, {{11, 11, 8}, LAYERS(CONV(16, TANH, {2, 1, 0}, {2, 1, 0}), POOL(max, {2, 2}, {2, 2}),
                                CONV(9, RELU, {2, 2, 0}, {3, 1, 0}), POOL(max, {2, 2}, {3, 3})), SQUARED}},
    {6, 0, {{5, 1, 1}, LAYERS(EMBEDDING(3, 7), DENSE(2, SOFTMAX)), ENTROPY, 2}},
    {3, 0, {{6, 1, 2}, LAYERS(PLAIN(5, TANH), PLAIN(9, SIGMOID), DENSE(1, LINEAR)), SQUARED}},
    {1, 0, {{3, 2, 2}, LAYERS(LSTM(1)), SQUARED}},
    {5, 0, {{7, 1, 1}, LAYERS(EMBEDDING(4, 5), LSTM(11), DENSE(3, SOFTMAX)), ENTROPY, 3}},
    {2, 0, {{6, 5, 1}, LAYERS(CONV(2, TANH, {2, 1, 0}, {2, 1, 0}), LSTM(5), PLAIN(17, RELU)), SQUARED}},
    {9, 5, {{1, 1, 1}, LAYERS(EMBEDDING(5, 9), LSTM(37), DROPOUT, DENSE(9, SOFTMAX)), ENTROPY, 9}},
    {2, 3, {{1, 1, 1}, LAYERS(EMBEDDING(5, 30), LSTM(8), LSTM(3), DENSE(30, SOFTMAX)), ENTROPY, 30}},
    {3, 6, {{1, 1, 1}, LAYERS(EMBEDDING(2, 4), PLAIN(21, TANH), DENSE(4, SOFTMAX)), ENTROPY, 4}},
    {3, 4, {{1, 1, 2}, LAYERS(PLAIN(6, TANH), DENSE(2, LINEAR)), SQUARED}},
    {5, 0, {{1, 1, 11}, LAYERS(NORM, DENSE(13, GELU), DENSE(11, LINEAR), ADD(3, TANH), DENSE(2, GELU)), SQUARED}},
    {9, 0, {{1, 1, 4}, LAYERS(DENSE(6, TANH), DENSE(6, TANH), ADD(1, LINEAR), DENSE(6, RELU), ADD(3, SIGMOID)), SQUARED}},
    {2, 0, {{5, 4, 3}, LAYERS(CONV(9, TANH, {2, 1, 0}, {2, 1, 0}), CONV(9, GELU, {3, 1, 1}, {3, 1, 1}), NORM,
                              ADD(2, RELU), POSITIONS(0), ATTENTION(3, false), DENSE(3, SOFTMAX)), ENTROPY, 3}},
    {3, 0, {{6, 16, 2}, LAYERS(CONV(3, TANH, {2, 1, 0}, {5, 1, 2}), CONV(7, TANH, {3, 2, 1}, {5, 2, 2}),
                               CONV(8, RELU, {1, 1, 0}, {3, 1, 0}), POOL(max, {2, 2}, {2, 2})), SQUARED}},
    {3, 0, {{37, 1, 1}, LAYERS(EMBEDDING(6, 5), POSITIONS(40), ATTENTION(1, false), POINTWISE(3, SOFTMAX)), SQUARED}},
    {4, 0, {{6, 1, 1}, LAYERS(EMBEDDING(5, 3), LSTM(5), ADD(1, LINEAR), ATTENTION(5, true), LSTM(2)), SQUARED}},
    {2, 3, {{1, 1, 2}, LAYERS(DENSE(4, LINEAR), POSITIONS(5), BLOCK(4, 2), DENSE(2, LINEAR)), SQUARED}},
    {5, 67, {{1, 1, 1}, LAYERS(EMBEDDING(18, 7), POSITIONS(67), BLOCK(18, 2), BLOCK(18, 3), NORM,
                               DENSE(7, SOFTMAX)), ENTROPY, 7}},
};
/* clang-format on */

enum { MOST_ROWS = 16, MOST_WEIGHTS = 20000, WEIGHTS_TRIED = 24 };

static ml_net *net;
static ml_arrays arrays;
static size_t rows, steps;
static uint32_t starts[MOST_ROWS];
static float inputs[MOST_VALUES], targets[MOST_VALUES], gradient[MOST_WEIGHTS];
static double weights[MOST_WEIGHTS];

static ml_batch *set_up(const example *e, ml_pool *pool)
{
    ml_random dice = ml_random_seeded(3, 0);
    ck_assert_ok(ml_net_new(&test_alloc, &e->design, &net, NULL));
    ml_net_randomise(net, 1);
    for (size_t i = 0; i < net->weight_count; i++)
        weights[i] = net->weights[i] += (float)(0.05 * ml_random_normal(&dice));
    rows = e->rows;
    steps = ML_MAX(e->steps, 1);
    size_t symbols = net->layers[0].symbols;
    for (size_t i = 0; i < MOST_VALUES; i++) {
        inputs[i] =
            (float)(symbols ? (double)ml_random_below(&dice, symbols) : ml_random_normal(&dice));
        targets[i] = (float)(net->classes ? (double)ml_random_below(&dice, net->classes)
                                          : ml_random_unit(&dice));
    }
    for (size_t row = 0; row < rows; row++)
        starts[row] = (uint32_t)(row * steps);
    arrays = ml_arrays_of(rows * steps, inputs, ml_shape_size(net->input), targets,
                          ml_net_target_size(net));
    ml_batch *batch;
    ck_assert_ok(ml_batch_new(net, (ml_batch_plan){rows, e->steps, true, pool}, &batch));
    return batch;
}

static double mean_plain_loss(void)
{
    double loss = 0;
    for (size_t row = 0; row < rows; row++) {
        const double *outputs =
            plain_outputs(net, weights, inputs + row * steps * arrays.input_size, steps);
        for (size_t step = 0; step < steps; step++)
            loss += plain_loss(net, outputs + step * net->outputs,
                               targets + (row * steps + step) * arrays.target_size);
    }
    return loss / (double)(rows * steps);
}

/* Gives the mean loss, and fills `gradient`. */
static double run(ml_batch *batch, ml_purpose purpose)
{
    for (size_t row = 0; row < rows; row++)
        ml_batch_forget(batch, row);
    ml_tally tally = ml_batch_run(batch, &arrays.examples, starts, rows, purpose, 5);
    for (size_t i = 0; purpose >= ML_BACK_PROPAGATE && i < net->layer_count; i++) {
        const ml_layer *layer = &net->layers[i];
        if (layer->weight_count)
            ml_batch_gradient(batch, (ml_piece){i, 0, layer->weight_count / layer->columns},
                              gradient + layer->first_weight);
    }
    return tally.loss / (double)(rows * steps);
}

START_TEST(outputs_agree_with_plain_loops)
{
    ml_batch *batch = set_up(&EXAMPLES[_i], NULL);
    run(batch, ML_PREDICT);
    size_t width = steps * net->outputs;
    for (size_t row = 0; row < rows; row++) {
        const double *expected =
            plain_outputs(net, weights, inputs + row * steps * arrays.input_size, steps);
        for (size_t i = 0; i < width; i++)
            ck_assert_double_eq_tol(ml_batch_outputs(batch)[row * width + i], expected[i], 2e-5);
    }
    ml_batch_free(batch);
    ml_net_free(net);
}
END_TEST

START_TEST(gradients_agree_with_finite_differences)
{
    ml_pool *pool;
    ck_assert_ok(ml_pool_new(&test_alloc, 2, &pool));
    ml_batch *batch = set_up(&EXAMPLES[_i], pool);
    run(batch,
        ML_BACK_PROPAGATE); /* so that anything left over from one run would show in the next */
    double loss = run(batch, ML_BACK_PROPAGATE), nudge = 1e-7;
    ck_assert_double_eq_tol(loss, mean_plain_loss(), 1e-5 * loss);
    for (const ml_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++) {
        size_t tried = ML_MIN(layer->weight_count, WEIGHTS_TRIED);
        double steepest = 0;
        for (size_t k = 0; k < tried; k++) {
            size_t i = layer->first_weight + k * (layer->weight_count - 1) / ML_MAX(tried - 1, 1);
            weights[i] = net->weights[i] + nudge;
            double above = mean_plain_loss();
            weights[i] = net->weights[i] - nudge;
            double slope = (above - mean_plain_loss()) / (2 * nudge);
            weights[i] = net->weights[i];
            ck_assert_double_eq_tol(gradient[i], slope, 1e-6 + 1e-4 * fabs(slope));
            steepest = fmax(steepest, fabs(slope));
        }
        ck_assert(!tried || steepest > 1e-4);
    }
    ml_batch_free(batch);
    ml_net_free(net);
    ml_pool_free(pool);
}
END_TEST

START_TEST(dropout_silences_its_share_and_its_gradient_follows)
{
    ml_batch *batch =
        set_up(&(example){1, 0, {{1, 1, 1}, LAYERS(DENSE(2000, LINEAR), DROPOUT)}}, NULL);
    run(batch, ML_LEARN);
    const float *before = ml_batch_values(batch, 0), *after = ml_batch_outputs(batch);
    int silenced = 0;
    for (size_t i = 0; i < 2000; i++) {
        silenced += after[i] == 0;
        double scale = after[i] == 0 ? 0 : 1 / 0.6;
        ck_assert_double_eq_tol(after[i], before[i] * scale, 1e-6);
        ck_assert_double_eq_tol(gradient[2000 + i], (after[i] - targets[i]) * scale, 1e-6);
    }
    ck_assert(silenced > 720 && silenced < 880);
    ml_batch_free(batch);
    ml_net_free(net);
}
END_TEST

START_TEST(a_stream_carries_its_state_between_runs)
{
    ml_batch *whole = set_up(&EXAMPLES[18], NULL), *single;
    run(whole, ML_PREDICT);
    ck_assert_ok(ml_batch_new(net, (ml_batch_plan){1, 1}, &single));
    for (uint32_t step = 0; step < steps; step++) {
        ml_batch_run(single, &arrays.examples, &step, 1, ML_PREDICT, 0);
        for (size_t i = 0; i < net->outputs; i++)
            ck_assert_double_eq_tol(ml_batch_outputs(single)[i],
                                    ml_batch_outputs(whole)[step * net->outputs + i], 1e-6);
    }
    ml_batch_free(single);
    ml_batch_free(whole);
    ml_net_free(net);
}
END_TEST

START_TEST(cached_keys_and_values_give_what_a_whole_pass_does)
{
    ml_batch *whole = set_up(&EXAMPLES[ML_COUNT(EXAMPLES) - 1], NULL), *cached;
    run(whole, ML_PREDICT);
    ck_assert_ok(ml_batch_new(net, (ml_batch_plan){1, steps}, &cached));
    ml_random dice = ml_random_seeded(4, (uint64_t)_i);
    for (size_t first = 0, count; first < steps; first += count) {
        count = 1 + ml_random_below(&dice, ML_MIN(steps - first, 1 + 12 * (size_t)_i));
        bool wants_outputs = first == 0 || ml_random_below(&dice, 4) > 0;
        ml_batch_read_on(cached, inputs + first, first, count, wants_outputs);
        for (size_t i = 0; wants_outputs && i < count * net->outputs; i++)
            ck_assert_double_eq_tol(ml_batch_outputs(cached)[i],
                                    ml_batch_outputs(whole)[first * net->outputs + i], 1e-5);
    }
    ml_batch_free(cached);
    ml_batch_free(whole);
    ml_net_free(net);
}
END_TEST

/* The published rules, with clipping and decoupled decay. */
static void update_plainly(ml_update_rule rule, double rate, int step, double moments[][2])
{
    double square = 0;
    for (size_t i = 0; i < net->weight_count; i++)
        square += (double)gradient[i] * gradient[i];
    for (const ml_layer *layer = net->layers; layer < net->layers + net->layer_count; layer++) {
        for (size_t k = 0; k < layer->weight_count; k++) {
            size_t i = layer->first_weight + k;
            double slope = gradient[i] * (rule.clip > 0 ? fmin(1, rule.clip / sqrt(square)) : 1);
            double *m = moments[i];
            weights[i] *= k < layer->depth * layer->columns ? 1 - rate * rule.decay : 1;
            m[0] =
                rule.optimizer == ML_ADAM ? 0.9 * m[0] + 0.1 * slope : rule.momentum * m[0] + slope;
            m[1] = 0.999 * m[1] + 0.001 * slope * slope;
            double adam =
                m[0] / (1 - pow(0.9, step)) / (sqrt(m[1] / (1 - pow(0.999, step))) + 1e-8);
            weights[i] -= rate * (rule.optimizer == ML_ADAM ? adam : m[0]);
        }
    }
}

START_TEST(updates_follow_the_published_rules)
{
    static double moments[MOST_WEIGHTS][2];
    memset(moments, 0, sizeof moments);
    ml_update_rule rule = {_i % 2, 0.8, _i / 2 % 2 ? 0.5 : 0, _i / 4 ? 0.3 : 0};
    ml_batch *batch = set_up(&EXAMPLES[6], NULL);
    ml_updater *updater;
    ck_assert_ok(ml_updater_new(net, batch, rule, &updater));
    for (int step = 1; step <= 3; step++) {
        run(batch, ML_LEARN);
        update_plainly(rule, 0.01, step, moments);
        ml_update(updater, 0.01);
    }
    double worst = 0;
    for (size_t i = 0; i < net->weight_count; i++)
        worst = fmax(worst, fabs(net->weights[i] - weights[i]));
    ck_assert_double_lt(worst, 1e-5);

    /* The batch's transposed copies have kept up. */
    static float kept_up[MOST_WEIGHTS];
    run(batch, ML_BACK_PROPAGATE);
    memcpy(kept_up, gradient, sizeof gradient);
    ml_updater_free(updater);
    ml_batch_free(batch);
    ck_assert_ok(ml_batch_new(net, (ml_batch_plan){rows, 0, true}, &batch));
    run(batch, ML_BACK_PROPAGATE);
    ck_assert_mem_eq(kept_up, gradient, sizeof gradient);
    ml_batch_free(batch);
    ml_net_free(net);
}
END_TEST

START_TEST(training_allocates_nothing)
{
    ml_batch_free(set_up(&EXAMPLES[10], NULL));
    ml_training training = {&arrays.examples, &arrays.examples, {ML_ADAM},   0.01,
                            .batch = 2,       .shuffle = true,  .epochs = 3, .patience = 5};
    ml_trainer *trainer;
    ck_assert_ok(ml_trainer_new(net, &training, &trainer));
    test_alloc.fail_in = 1;
    ck_assert_ok(ml_trainer_step(trainer, 100));
    ck_assert_int_eq(atomic_exchange(&test_alloc.fail_in, 0), 1);
    ck_assert_uint_eq(ml_trainer_progress(trainer)->step, 9);
    ml_trainer_free(trainer);
    ml_net_free(net);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, outputs_agree_with_plain_loops, 0, ML_COUNT(EXAMPLES));
    tcase_add_loop_test(tests, gradients_agree_with_finite_differences, 0, ML_COUNT(EXAMPLES));
    tcase_add_test(tests, dropout_silences_its_share_and_its_gradient_follows);
    tcase_add_test(tests, a_stream_carries_its_state_between_runs);
    tcase_add_loop_test(tests, cached_keys_and_values_give_what_a_whole_pass_does, 0, 6);
    tcase_add_loop_test(tests, updates_follow_the_published_rules, 0, 8);
    tcase_add_test(tests, training_allocates_nothing);
}
