#include "learn/categories.h"

#include <math.h>

/* Up to this many, a feature for each level is as quick. */
enum { FEW_LEVELS = 32 };

static bool is_coded(const ml_column *input)
{
    return input->type == ML_COLUMN_CATEGORY && input->level_count > FEW_LEVELS;
}

size_t ml_coding_size(const ml_schema *schema, const ml_encoder *encoder)
{
    size_t size = 0;
    for (size_t i = 0; i < schema->input_count; i++)
        if (is_coded(&schema->inputs[i]))
            size += sizeof(ml_coded_category) + schema->inputs[i].level_count * sizeof(double);
    return size ? size + encoder->width * sizeof(ml_feature) : 0;
}

ml_coding ml_coding_in(const ml_schema *schema, const ml_encoder *encoder, void *room)
{
    ml_coding coding = {.others = {.features = room}};
    coding.categories = (ml_coded_category *)(coding.others.features + encoder->width);
    for (size_t i = 0; i < schema->input_count; i++)
        if (is_coded(&schema->inputs[i]))
            coding.categories[coding.count++] =
                (ml_coded_category){i, schema->inputs[i].level_count};

    double *shares = (double *)(coding.categories + coding.count);
    const ml_feature *feature = encoder->features, *end = feature + encoder->width;
    for (size_t i = 0; i < coding.count; i++) {
        ml_coded_category *category = &coding.categories[i];
        category->shares = shares;
        shares += category->levels;
        for (; feature < end && feature->input <= category->input; feature++) {
            if (feature->input == category->input && feature->level >= 0) {
                category->shares[feature->level] = feature->fill;
                category->squares += feature->fill * feature->fill;
            } else {
                coding.others.features[coding.others.width++] = *feature;
            }
        }
    }
    while (feature < end)
        coding.others.features[coding.others.width++] = *feature++;
    return coding;
}

static double share_of(const ml_coded_category *category, double code)
{
    return code >= 0 && code < (double)category->levels ? category->shares[(size_t)code] : 0;
}

/* A level that no training row had has no feature, and so is the origin. */
static double squared_distance(const ml_coded_category *category, double a, double b)
{
    if (a == b || (isnan(a) && isnan(b)))
        return 0;
    double share_a = share_of(category, a), share_b = share_of(category, b);
    double lengths = (share_a > 0) + (share_b > 0);
    return isnan(a) || isnan(b) ? lengths + category->squares - 2 * (share_a + share_b) : lengths;
}

double ml_coding_distance(const ml_coding *coding, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < coding->count; i++)
        sum += fmax(squared_distance(&coding->categories[i], a[i], b[i]), 0);
    return sum;
}
