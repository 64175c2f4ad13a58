#include "data/encoder.h"

#include "data/summary.h"

static ml_feature learn_number(const ml_match *training, uint32_t input, ml_scaling scaling)
{
    ml_feature feature = {.input = input, .level = -1, .spread = 1};
    if (training->schema->inputs[input].type == ML_COLUMN_PIXEL)
        return feature;
    ml_summary summary = ml_summarise(training->data, training->links[input].column);
    feature.fill = summary.mean;
    if (scaling == ML_SCALE_NONE)
        return feature;
    bool standard = scaling == ML_SCALE_STANDARD;
    double spread = standard ? summary.deviation : summary.most - summary.least;
    feature.center = standard ? summary.mean : summary.least;
    if (spread > 0)
        feature.spread = fmin(spread, __DBL_MAX__);
    return feature;
}

/* Counts in the place where the features go, and then keeps those of the levels that occur. */
static void learn_levels(ml_encoder *encoder, const ml_match *training, uint32_t input, bool drop)
{
    ml_feature *counts = encoder->features + encoder->width;
    size_t levels = training->schema->inputs[input].level_count, known = 0;
    for (size_t level = 0; level < levels; level++)
        counts[level] = (ml_feature){.input = input, .level = (int32_t)level, .spread = 1};
    for (size_t row = 0; row < training->data->rows; row++) {
        double code = ml_match_value(training, row, input);
        if (code >= 0) {
            counts[(size_t)code].fill++;
            known++;
        }
    }
    uint32_t baseline = 0;
    for (size_t level = 0; level < levels; level++) {
        if (counts[level].fill == 0)
            continue;
        counts[level].fill /= (double)known;
        counts[level].baseline = baseline;
        if (drop && !baseline)
            baseline = (uint32_t)level + 1;
        else
            encoder->features[encoder->width++] = counts[level];
    }
}

ml_status ml_encoder_learn(ml_encoder *encoder, const ml_match *training, ml_scaling scaling,
                           bool drop_first)
{
    const ml_schema *schema = training->schema;
    size_t most = schema->input_count;
    for (size_t input = 0; input < schema->input_count; input++)
        most += schema->inputs[input].level_count;
    encoder->features = ml_malloc(encoder->alloc, most, sizeof *encoder->features);
    if (!encoder->features)
        return ML_NO_MEMORY;
    for (uint32_t input = 0; input < schema->input_count; input++) {
        if (schema->inputs[input].type == ML_COLUMN_CATEGORY)
            learn_levels(encoder, training, input, drop_first);
        else if (training->links[input].values)
            return ML_INVALID; /* these are not the rows that the schema was learned from */
        else
            encoder->features[encoder->width++] = learn_number(training, input, scaling);
    }
    return ML_OK;
}

static inline double encode(const ml_feature *feature, double value)
{
    if (feature->level >= 0)
        return isnan(value) ? feature->fill : value == feature->level;
    /* Halving is exact, and keeps the difference of two huge numbers finite. */
    return ((isnan(value) ? feature->fill : value) / 2 - feature->center / 2) / feature->spread * 2;
}

static inline bool begins_input(const ml_encoder *encoder, size_t f)
{
    return f == 0 || encoder->features[f].input != encoder->features[f - 1].input;
}

/* The value for the input whose features begin at `f`. */
static inline double known_or_missing(const ml_encoder *encoder, size_t f, double value)
{
    const ml_feature *first = &encoder->features[f];
    if (!first->baseline || value == first->baseline - 1)
        return value;
    for (; f < encoder->width && encoder->features[f].input == first->input; f++)
        if (value == encoder->features[f].level)
            return value;
    return NAN;
}

/* The first feature that does not precede this one, by binary search. */
static uint32_t place_of(const ml_encoder *encoder, size_t input, int32_t level)
{
    ml_feature wanted = {.input = (uint32_t)input, .level = level};
    size_t low = 0, high = encoder->width;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ml_feature_precedes(&encoder->features[middle], &wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

ml_active_features ml_encode_input(const ml_encoder *encoder, size_t input, double value)
{
    const ml_feature *features = encoder->features;
    uint32_t first = place_of(encoder, input, -1);
    if (first == encoder->width || features[first].input != input)
        return (ml_active_features){0};
    if (features[first].level < 0)
        return (ml_active_features){first, 1, encode(&features[first], value)};
    uint32_t end = place_of(encoder, input + 1, -1), baseline = features[first].baseline;
    if (value >= 0) {
        uint32_t place = place_of(encoder, input, (int32_t)value);
        if (place < end && features[place].level == value)
            return (ml_active_features){place, 1, 1};
    }
    bool is_missing = isnan(value) || (baseline && value != baseline - 1);
    return is_missing ? (ml_active_features){first, end - first, NAN} : (ml_active_features){0};
}

static bool copies_pixels(const ml_encoder *encoder, const ml_match *match)
{
    return match->images && encoder->width == match->schema->input_count;
}

#define DEFINE_ENCODING(type, one_row, many_rows)                                                  \
    void one_row(const ml_encoder *encoder, const double *values, type out[])                      \
    {                                                                                              \
        double value = 0;                                                                          \
        for (size_t f = 0; f < encoder->width; f++) {                                              \
            if (begins_input(encoder, f))                                                          \
                value = known_or_missing(encoder, f, values[encoder->features[f].input]);          \
            out[f] = (type)encode(&encoder->features[f], value);                                   \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    ML_VECTORISED static void scale_##type(const uint8_t *restrict pixels, size_t count,           \
                                           type out[restrict])                                     \
    {                                                                                              \
        for (size_t i = 0; i < count; i++)                                                         \
            out[i] = (type)pixels[i] / 255;                                                        \
    }                                                                                              \
                                                                                                   \
    void many_rows(const ml_encoder *encoder, const ml_match *match, const uint32_t *rows,         \
                   size_t first, size_t count, type out[])                                         \
    {                                                                                              \
        size_t width = encoder->width;                                                             \
        for (size_t i = 0; i < count; i++, out += width) {                                         \
            size_t row = rows ? rows[i] : first + i;                                               \
            if (copies_pixels(encoder, match)) {                                                   \
                scale_##type(match->data->pixels + row * width, width, out);                       \
                continue;                                                                          \
            }                                                                                      \
            double value = 0;                                                                      \
            for (size_t f = 0; f < width; f++) {                                                   \
                const ml_feature *feature = &encoder->features[f];                                 \
                if (begins_input(encoder, f))                                                      \
                    value =                                                                        \
                        known_or_missing(encoder, f, ml_match_value(match, row, feature->input));  \
                out[f] = (type)encode(feature, value);                                             \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_ENCODING(float, ml_encode_floats, ml_encode_rows_floats)
DEFINE_ENCODING(double, ml_encode_doubles, ml_encode_rows_doubles)

void ml_encoder_free(ml_encoder *encoder)
{
    ml_free(encoder->alloc, encoder->features);
    *encoder = (ml_encoder){.alloc = encoder->alloc};
}
