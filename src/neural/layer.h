/* What each kind of layer provides. */
#ifndef ML_NEURAL_LAYER_H
#define ML_NEURAL_LAYER_H
#include "neural/examples.h"
#include "neural/kernels/carver.h"
#include "neural/net.h"

/* One layer's work on some rows of a batch. Values are [rows][steps][the layer's shape]. */
typedef struct {
    const ml_layer *layer;
    size_t rows, steps;
    const float *weights;
    const float *transposed; /* the matrix of weights, as [columns][depth] */
    const float *in;
    float *out;
    const float *out_delta;
    float *in_delta; /* overwritten; NULL when no earlier layer has weights */
    float *gradient; /* overwritten; NULL when the caller works it out for the whole batch */
    void *scratch;   /* lasts from `forward` to `backward` */
    size_t most_rows, most_steps; /* that the scratch was laid out for */
    size_t first_step;     /* above 0 where one row reads on after the steps of earlier passes */
    const float *shortcut; /* at the end of a residual block: what went into it */
    bool learns;           /* a way back may follow */
    bool training;
    uint32_t noise; /* picks what is dropped */
    /* Recurrent layers only. */
    float *state;         /* [rows][2][units], read and then replaced; NULL starts from zeroes */
    const float *symbols; /* when set, `in` and `in_delta` are an embedding's whole table */
    size_t table_rows;
} ml_pass;

struct ml_layer_kind {
    const char *name;
    /* Sets `out`, `depth` and `columns` from `in`. */
    ml_status (*shape)(ml_layer *layer, ml_error *error);
    /* Optional: scratch, in floats, for `most_rows` and `most_steps`; and its contents at the
     * start. */
    size_t (*scratch_size)(const ml_pass *pass);
    void (*prepare)(const ml_pass *pass);
    /* Neither applies the activation, unless the layer is recurrent. */
    void (*forward)(const ml_pass *pass);
    void (*backward)(const ml_pass *pass);
    /* It reads a sequence a step at a time, and applies its own activation. */
    bool recurs;
    /* Its inputs are symbols, which it looks up, so it comes first. */
    bool looks_up;
    bool lacks_biases;
    /* A recurrent layer before it passes on every step, and not just the last. */
    bool needs_steps;
};

/* Each is also in the table of net.c, which finds it by name. */
extern const ml_layer_kind ml_dense_layer, ml_conv_layer, ml_max_pool_layer, ml_average_pool_layer,
    ml_dropout_layer, ml_embedding_layer, ml_recurrent_layer, ml_lstm_layer, ml_pointwise_layer,
    ml_norm_layer, ml_add_layer, ml_positions_layer, ml_attention_layer;

static inline size_t ml_places(ml_shape shape)
{
    return shape.height * shape.width;
}

/* How many lists of channels the pass gives. */
static inline size_t ml_places_in(const ml_pass *pass)
{
    return pass->rows * pass->steps * ml_places(pass->layer->out);
}

/* Any input that is no symbol stands for symbol 0. */
static inline size_t ml_symbol_at(float input, size_t symbols)
{
    return input >= 0 && input < (float)symbols ? (size_t)input : 0;
}

/* Weighted sums of in[items][depth], by `units` of the layer's columns from `first` on. */
typedef struct {
    size_t items, first, units;
    const float *in;
} ml_linear;

void ml_linear_forward(const ml_pass *pass, ml_linear part, float *out);
/* Fills those columns of the pass's gradient, and `in_delta`; either may be NULL. */
void ml_linear_backward(const ml_pass *pass, ml_linear part, const float *out_delta,
                        float *in_delta);

/* Lends an attention layer's [heads][keys][queries] for the first row of its last pass. */
const float *ml_attention_shares(const ml_pass *pass);

/* A dense layer's `forward` for one row, which is given in place of `in`. */
void ml_dense_forward_sparse(const ml_pass *pass, const ml_sparse_inputs *row);

/* Rows `first` to `first + count - 1` of a dense layer's gradient. Row `depth` is the biases'. */
void ml_dense_gradient(const ml_pass *pass, size_t first, size_t count, float *out);

#endif
