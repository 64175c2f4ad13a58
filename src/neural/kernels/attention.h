/* Scaled dot-product attention with several heads, for one sequence. */
#ifndef ML_NEURAL_ATTENTION_H
#define ML_NEURAL_ATTENTION_H
#include "core/core.h"

/* A query, a key, a value and an output are each heads * head_size floats, head after head. */
typedef struct {
    size_t queries, keys, heads, head_size;
    /* Query i sees only the keys up to i + keys - queries, so there are no fewer keys. */
    bool causal;
    const float *query, *key, *value;
    size_t step;    /* from one query, key or value to the next; and likewise for their deltas */
    float *shares;  /* [heads][keys][queries]: how much each query attends to each key */
    float *scratch; /* ml_attention_scratch floats, which need not last between calls */
} ml_attention;

size_t ml_attention_scratch(const ml_attention *job);

/* Fills `shares`, and out[queries][heads * head_size]. */
void ml_attend(const ml_attention *job, float *out);

/* Reads the `shares` that ml_attend left. */
void ml_attend_backward(const ml_attention *job, const float *out_delta, float *query_delta,
                        float *key_delta, float *value_delta);

#endif
