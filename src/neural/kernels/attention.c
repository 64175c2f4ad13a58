/* The scores are kept by key and then by query. Each lane of a vector is then one query, and a
 * softmax needs no sum across lanes. */
#include "neural/kernels/attention.h"

#include <math.h>

#include "core/lanes.h"
#include "core/product.h"
#include "neural/kernels/activation.h"

/* Queries are taken in bands, so that causal attention can skip the keys that a band never sees. */
enum { BAND = 32 };

typedef struct {
    size_t first, count; /* of its queries */
    size_t keys;         /* that any of them sees */
    size_t offset;       /* of the head, within a query, a key or a value */
    float *shares;
} band;

size_t ml_attention_scratch(const ml_attention *job)
{
    return BAND * (job->head_size + job->keys);
}

static band band_at(const ml_attention *job, size_t head, size_t first)
{
    size_t count = ML_MIN(BAND, job->queries - first);
    return (band){first, count, job->causal ? first + count + job->keys - job->queries : job->keys,
                  head * job->head_size, job->shares + head * job->keys * job->queries + first};
}

static float scale_of(const ml_attention *job)
{
    return 1 / sqrtf((float)job->head_size);
}

/* Turns the scores of `lanes` queries into shares. The first of them sees `seen` keys. */
ML_INLINE void share_out(float *scores, size_t step, size_t keys, size_t seen, float scale,
                         size_t lanes)
{
    const ml_mask lane = ML_LANE_NUMBERS;
    ml_mask limits = lane + (int32_t)seen;
    size_t visible = ML_MIN(keys, seen + lanes - 1);
    ml_lanes most = ml_load(scores, lanes), sums = {0};
    for (size_t k = 1; k < visible; k++) {
        ml_lanes score = ml_load(scores + k * step, lanes);
        most = ML_CHOOSE((score > most) & (limits > (int32_t)k), score, most);
    }
    for (size_t k = 0; k < visible; k++) {
        ml_lanes powers = ML_EXP_OF((ml_load(scores + k * step, lanes) - most) * scale);
        powers = ML_WHERE(limits > (int32_t)k, powers);
        sums += powers;
        ML_STORE_FIRST(scores + k * step, lanes, powers);
    }
    ml_lanes share = 1 / sums;
    for (size_t k = 0; k < visible; k++)
        ML_STORE_FIRST(scores + k * step, lanes, ml_load(scores + k * step, lanes) * share);
    for (size_t k = visible; k < keys; k++)
        ML_STORE_FIRST(scores + k * step, lanes, ML_ALL(0.0F));
}

ML_VECTORISED static void share_band(const ml_attention *job, const band *b)
{
    size_t seen = job->causal ? b->keys - b->count + 1 : job->keys;
    ML_EACH_GROUP(j, n, b->count,
                  share_out(b->shares + j, job->queries, job->keys, seen + j, scale_of(job), n));
}

/* out[key][query] is the dot product of the head's parts of the two. */
static void compare(const ml_attention *job, const band *b, const float *keys, const float *queries,
                    size_t query_step, float *out, size_t out_step)
{
    ml_transpose_part(queries + b->first * query_step + b->offset, query_step, b->count,
                      job->head_size, job->scratch, b->count);
    ml_multiply(&(ml_product){.rows = b->keys,
                              .columns = b->count,
                              .depth = job->head_size,
                              .left = keys + b->offset,
                              .down = {job->step},
                              .across = {1},
                              .right = job->scratch,
                              .right_step = b->count,
                              .out = out,
                              .out_step = out_step});
}

/* out[query] is the sum of the rows of `values`, each times by[key][query]. */
static void mix_for_queries(const ml_attention *job, const band *b, const float *by, size_t by_step,
                            const float *values, float *out, size_t out_step)
{
    ml_multiply(&(ml_product){.rows = b->count,
                              .columns = job->head_size,
                              .depth = b->keys,
                              .left = by,
                              .down = {1},
                              .across = {by_step},
                              .right = values + b->offset,
                              .right_step = job->step,
                              .out = out + b->first * out_step + b->offset,
                              .out_step = out_step});
}

/* out[key] gains the sum of the band's rows of `values`, each times by[key][query]. */
static void mix_for_keys(const ml_attention *job, const band *b, const float *by, size_t by_step,
                         const float *values, size_t value_step, float *out)
{
    /* The last band comes first. It sees every key, and so overwrites them all. */
    bool last = b->first + b->count == job->queries;
    out += b->offset;
    ml_multiply(&(ml_product){.rows = b->keys,
                              .columns = job->head_size,
                              .depth = b->count,
                              .left = by,
                              .down = {by_step},
                              .across = {1},
                              .right = values + b->first * value_step + b->offset,
                              .right_step = value_step,
                              .start = last ? NULL : out,
                              .start_step = job->step,
                              .out = out,
                              .out_step = job->step});
}

/* A lone query, as in sampling, would fill just one lane. So here the lanes run along the head, and
 * then along the keys. */
ML_VECTORISED static void share_for_one(const ml_attention *job, const band *b)
{
    const float *query = job->query + b->offset, *key = job->key + b->offset;
    float scale = scale_of(job), greatest;
    for (size_t k = 0; k < b->keys; k++, key += job->step) {
        ml_lanes sums = {0};
        ML_EACH_GROUP(j, n, job->head_size, sums += ml_load(query + j, n) * ml_load(key + j, n));
        b->shares[k] = ml_lanes_total(&sums) * scale;
    }
    ml_softmax(b->shares, b->keys, &greatest);
}

void ml_attend(const ml_attention *job, float *out)
{
    for (size_t head = 0; head < job->heads; head++) {
        for (size_t first = 0; first < job->queries; first += BAND) {
            band b = band_at(job, head, first);
            if (job->queries == 1) {
                share_for_one(job, &b);
            } else {
                compare(job, &b, job->key, job->query, job->step, b.shares, job->queries);
                share_band(job, &b);
            }
            mix_for_queries(job, &b, b.shares, job->queries, job->value, out,
                            job->heads * job->head_size);
        }
    }
}

/* Turns deltas[keys][BAND] of the shares into those of the dot products. */
ML_VECTORISED static void share_band_backward(const ml_attention *job, const band *b, float *deltas)
{
    size_t step = job->queries, keys = b->keys;
    float scale = scale_of(job);
    ML_EACH_GROUP(j, n, b->count, {
        const float *shares = b->shares + j;
        ml_lanes mean = {0};
        for (size_t k = 0; k < keys; k++)
            mean += ml_load(shares + k * step, n) * ml_load(deltas + k * BAND + j, n);
        for (size_t k = 0; k < keys; k++) {
            float *delta = deltas + k * BAND + j;
            ML_STORE_FIRST(delta, n,
                           (ml_load(delta, n) - mean) * ml_load(shares + k * step, n) * scale);
        }
    });
}

void ml_attend_backward(const ml_attention *job, const float *out_delta, float *query_delta,
                        float *key_delta, float *value_delta)
{
    size_t width = job->heads * job->head_size;
    float *deltas = job->scratch + BAND * job->head_size;
    for (size_t head = 0; head < job->heads; head++) {
        for (size_t index = (job->queries + BAND - 1) / BAND; index-- > 0;) {
            band b = band_at(job, head, index * BAND);
            mix_for_keys(job, &b, b.shares, job->queries, out_delta, width, value_delta);
            compare(job, &b, job->value, out_delta, width, deltas, BAND);
            share_band_backward(job, &b, deltas);
            mix_for_queries(job, &b, deltas, BAND, job->key, query_delta, job->step);
            mix_for_keys(job, &b, deltas, BAND, job->query, job->step, key_delta);
        }
    }
}
