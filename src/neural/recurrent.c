/* Layers that read a sequence a step at a time: plain recurrence, and the LSTM.
 * Weights are [inputs, then units][columns]. An LSTM's columns are four gates of `units` each:
 * input, forget, candidate and output. The scratch is ordered by step and then by row. */
#include "core/lanes.h"
#include "core/product.h"
#include "neural/kernels/gates.h"
#include "neural/layer.h"

enum { FEWEST_STEPS_TO_PACK = 4 };

typedef struct {
    size_t steps, inputs, units, columns;
    size_t sources; /* rows of inputs: one for each step of each row, or for each symbol */
    float *in;      /* [steps][rows][inputs]; later their deltas */
    float *table;   /* [symbols][columns]: what each symbol adds to the sums; later its deltas */
    float *gates;   /* [steps][rows][columns]; later the deltas of their sums */
    float *hidden;  /* [steps + 1][rows][units] */
    float *cells;   /* the same */
    float *sums;    /* [rows][columns], from the last step's outputs */
    float *hidden_delta, *cell_delta; /* [rows][units] */
    float *packed; /* the weights that each step uses; NULL when there are too few steps to pay */
    size_t size;
} layout;

static layout lay_out(const ml_pass *pass, bool counting)
{
    const ml_layer *layer = pass->layer;
    ml_carver carver = {pass->scratch, counting};
    layout l = {pass->steps * layer->in.height, layer->depth - layer->units, layer->units,
                layer->columns};
    size_t rows = pass->most_rows;
    l.sources = pass->table_rows ? pass->table_rows : l.steps * pass->rows;
    l.in = ml_carve(&carver, pass->table_rows ? 0 : l.steps * rows * l.inputs);
    l.table = ml_carve(&carver, pass->table_rows * l.columns);
    l.gates = ml_carve(&carver, l.steps * rows * l.columns);
    l.hidden = ml_carve(&carver, (l.steps + 1) * rows * l.units);
    l.cells = ml_carve(&carver, (l.steps + 1) * rows * l.units);
    l.sums = ml_carve(&carver, rows * l.columns);
    l.hidden_delta = ml_carve(&carver, rows * l.units);
    l.cell_delta = ml_carve(&carver, rows * l.units);
    if (l.steps >= FEWEST_STEPS_TO_PACK && rows > 1)
        l.packed = ml_carve(&carver, ML_MAX(ml_packed_size(l.units, l.columns),
                                            ml_packed_size(l.columns, l.units)));
    l.size = carver.used;
    return l;
}

static ml_status shape(ml_layer *layer, ml_error *error)
{
    if (layer->activation == ML_SOFTMAX)
        return ml_fail(error, ML_INVALID, "cannot use softmax. Put a dense layer after it.");
    if (layer->activation == ML_GELU)
        return ml_fail(error, ML_INVALID, "cannot use gelu. Use \"tanh\" or \"relu\".");
    layer->out = (ml_shape){layer->last_step_only ? 1 : layer->in.height, 1, layer->units};
    layer->depth = layer->in.width * layer->in.channels + layer->units;
    layer->columns = layer->units * (layer->kind == &ml_lstm_layer ? 4 : 1);
    return ML_OK;
}

static size_t scratch_size(const ml_pass *pass)
{
    return lay_out(pass, true).size;
}

/* From [outer][inner][width] to [inner][outer][width]. */
static void swap_axes(const float *from, size_t outer, size_t inner, size_t width, float *to)
{
    for (size_t i = 0; i < outer; i++)
        for (size_t j = 0; j < inner; j++)
            memcpy(to + (j * outer + i) * width, from + (i * inner + j) * width,
                   width * sizeof *to);
}

static float *table_row(const ml_pass *pass, const layout *l, size_t row, size_t step)
{
    return l->table + ml_symbol_at(pass->symbols[row * l->steps + step], l->sources) * l->columns;
}

/* Where a step's output stands among the layer's, or SIZE_MAX when it is not passed on. */
static size_t output_at(const ml_pass *pass, const layout *l, size_t row, size_t step)
{
    size_t height = pass->layer->in.height;
    if (!pass->layer->last_step_only || height == 1)
        return (row * l->steps + step) * l->units;
    return (step + 1) % height ? SIZE_MAX : (row * pass->steps + step / height) * l->units;
}

static void step_forward(const ml_pass *pass, const layout *l, size_t step)
{
    size_t rows = pass->rows, units = l->units, columns = l->columns;
    float *gates = l->gates + step * rows * columns;
    ml_multiply(&(ml_product){.rows = rows,
                              .columns = columns,
                              .depth = units,
                              .left = l->hidden + step * rows * units,
                              .down = {units},
                              .across = {1},
                              .right = l->packed ? l->packed : pass->weights + l->inputs * columns,
                              .right_step = columns,
                              .out = l->sums,
                              .out_step = columns,
                              .packed = l->packed != NULL});
    for (size_t row = 0; row < rows; row++, gates += columns) {
        const float *added = pass->symbols ? table_row(pass, l, row, step) : gates;
        float *sums = l->sums + row * columns;
        size_t before = (step * rows + row) * units, now = before + rows * units;
        if (pass->layer->kind == &ml_lstm_layer) {
            ml_gates_forward((ml_gates){units, gates, l->cells + before, l->cells + now}, sums,
                             added, l->hidden + now);
        } else {
            ml_add_floats(sums, added, units);
            ml_activate(pass->layer->activation, sums, 1, units);
            memcpy(l->hidden + now, sums, units * sizeof *gates);
        }
        size_t at = output_at(pass, l, row, step);
        if (at != SIZE_MAX)
            memcpy(pass->out + at, l->hidden + now, units * sizeof(float));
    }
}

static void forward(const ml_pass *pass)
{
    layout l = lay_out(pass, false);
    size_t rows = pass->rows, bytes = l.units * sizeof(float);
    if (!pass->symbols)
        swap_axes(pass->in, rows, l.steps, l.inputs, l.in);
    ml_multiply(&(ml_product){.rows = l.sources,
                              .columns = l.columns,
                              .depth = l.inputs,
                              .left = pass->symbols ? pass->in : l.in,
                              .down = {l.inputs},
                              .across = {1},
                              .right = pass->weights,
                              .right_step = l.columns,
                              .start = pass->weights + pass->layer->depth * l.columns,
                              .out = pass->symbols ? l.table : l.gates,
                              .out_step = l.columns});
    memset(l.hidden, 0, rows * bytes);
    memset(l.cells, 0, rows * bytes);
    for (size_t row = 0; pass->state && row < rows; row++) {
        memcpy(l.hidden + row * l.units, pass->state + 2 * row * l.units, bytes);
        memcpy(l.cells + row * l.units, pass->state + (2 * row + 1) * l.units, bytes);
    }
    if (l.packed)
        ml_pack(pass->weights + l.inputs * l.columns, l.columns, l.units, l.columns, l.packed);
    for (size_t step = 0; step < l.steps; step++)
        step_forward(pass, &l, step);
    for (size_t row = 0; pass->state && row < rows; row++) {
        size_t last = (l.steps * rows + row) * l.units;
        memcpy(pass->state + 2 * row * l.units, l.hidden + last, bytes);
        memcpy(pass->state + (2 * row + 1) * l.units, l.cells + last, bytes);
    }
}

static void step_backward(const ml_pass *pass, const layout *l, size_t step)
{
    size_t rows = pass->rows, units = l->units, columns = l->columns;
    for (size_t row = 0; row < rows; row++) {
        size_t before = (step * rows + row) * units, now = before + rows * units;
        size_t at = output_at(pass, l, row, step);
        float *gates = l->gates + (step * rows + row) * columns;
        float *delta = l->hidden_delta + row * units;
        float *totals = pass->symbols ? table_row(pass, l, row, step) : NULL;
        if (at != SIZE_MAX)
            ml_add_floats(delta, pass->out_delta + at, units);
        /* The processor does not foresee a walk backwards through so many rows. */
        for (size_t j = 0; at != SIZE_MAX && at >= units && j < units; j += 2 * ML_LANES)
            __builtin_prefetch(pass->out_delta + at - units + j, 0, 2);
        if (pass->layer->kind == &ml_lstm_layer) {
            ml_gates_backward((ml_gates){units, gates, l->cells + before, l->cells + now}, delta,
                              l->cell_delta + row * units, totals);
        } else {
            memcpy(gates, delta, units * sizeof *gates);
            ml_activate_backward(pass->layer->activation, l->hidden + now, gates, 1, units);
            if (totals)
                ml_add_floats(totals, gates, units);
        }
    }
    if (step > 0)
        ml_multiply(&(ml_product){.rows = rows,
                                  .columns = units,
                                  .depth = columns,
                                  .left = l->gates + step * rows * columns,
                                  .down = {columns},
                                  .across = {1},
                                  .right = l->packed ? l->packed : pass->transposed + l->inputs,
                                  .right_step = pass->layer->depth,
                                  .out = l->hidden_delta,
                                  .out_step = units,
                                  .packed = l->packed != NULL});
}

static void backward(const ml_pass *pass)
{
    layout l = lay_out(pass, false);
    size_t rows = pass->rows, depth = pass->layer->depth;
    memset(l.hidden_delta, 0, rows * l.units * sizeof(float));
    memset(l.cell_delta, 0, rows * l.units * sizeof(float));
    memset(l.table, 0, pass->table_rows * l.columns * sizeof(float));
    if (l.packed)
        ml_pack(pass->transposed + l.inputs, depth, l.columns, l.units, l.packed);
    for (size_t step = l.steps; step-- > 0;)
        step_backward(pass, &l, step);

    const float *deltas = pass->symbols ? l.table : l.gates;
    ml_multiply(&(ml_product){.rows = l.inputs,
                              .columns = l.columns,
                              .depth = l.sources,
                              .left = pass->symbols ? pass->in : l.in,
                              .down = {1},
                              .across = {l.inputs},
                              .right = deltas,
                              .right_step = l.columns,
                              .out = pass->gradient,
                              .out_step = l.columns});
    /* The cells are no longer needed, so their room takes the transposed outputs. */
    ml_transpose(l.hidden, l.steps * rows, l.units, l.cells, (l.steps + 1) * rows);
    ml_multiply(&(ml_product){.rows = l.units,
                              .columns = l.columns,
                              .depth = l.steps * rows,
                              .left = l.cells,
                              .down = {(l.steps + 1) * rows},
                              .across = {1},
                              .right = l.gates,
                              .right_step = l.columns,
                              .out = pass->gradient + l.inputs * l.columns,
                              .out_step = l.columns});
    ml_sum_rows(deltas, l.sources, l.columns, pass->gradient + depth * l.columns);
    if (!pass->in_delta)
        return;
    ml_multiply(&(ml_product){.rows = l.sources,
                              .columns = l.inputs,
                              .depth = l.columns,
                              .left = deltas,
                              .down = {l.columns},
                              .across = {1},
                              .right = pass->transposed,
                              .right_step = depth,
                              .out = pass->symbols ? pass->in_delta : l.in,
                              .out_step = l.inputs});
    if (!pass->symbols)
        swap_axes(l.in, l.steps, rows, l.inputs, pass->in_delta);
}

const ml_layer_kind ml_recurrent_layer = {
    "recurrent",          shape,          scratch_size,       .forward = forward,
    .backward = backward, .recurs = true, .needs_steps = true};
const ml_layer_kind ml_lstm_layer = {"lstm",
                                     shape,
                                     scratch_size,
                                     .forward = forward,
                                     .backward = backward,
                                     .recurs = true,
                                     .needs_steps = true};
