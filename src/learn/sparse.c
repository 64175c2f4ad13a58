#include "learn/sparse.h"

static double square(double x)
{
    return x * x;
}

void ml_sparse_prepare_dot(const ml_encoder *encoder, const double *vector, ml_input_sums *sums)
{
    for (size_t f = 0; f < encoder->width; f++)
        sums[encoder->features[f].input].when_missing += encoder->features[f].fill * vector[f];
}

void ml_sparse_prepare_distance(const ml_encoder *encoder, const double *vector,
                                ml_input_sums *sums)
{
    for (size_t f = 0; f < encoder->width; f++) {
        const ml_feature *feature = &encoder->features[f];
        sums[feature->input].when_zero += square(vector[f]);
        sums[feature->input].when_missing += square(feature->fill - vector[f]);
    }
}

ml_sparse_row ml_sparse_encode(const ml_encoder *encoder, const double *values, size_t count,
                               ml_active_features *room)
{
    for (size_t input = 0; input < count; input++)
        room[input] = ml_encode_input(encoder, input, values[input]);
    return (ml_sparse_row){encoder, room, count};
}

double ml_sparse_dot(ml_sparse_row row, const double *vector, const ml_input_sums *sums)
{
    double total = 0;
    for (size_t input = 0; input < row.count; input++) {
        ml_active_features active = row.inputs[input];
        if (isnan(active.value))
            total += sums[input].when_missing;
        else if (active.count > 0)
            total += active.value * vector[active.first];
    }
    return total;
}

double ml_sparse_squared_distance(ml_sparse_row row, const double *vector,
                                  const ml_input_sums *sums)
{
    double total = 0;
    for (size_t input = 0; input < row.count; input++) {
        ml_active_features active = row.inputs[input];
        if (isnan(active.value)) {
            total += sums[input].when_missing;
        } else if (active.count == 0) {
            total += sums[input].when_zero;
        } else {
            double own = vector[active.first];
            total += square(active.value - own);
            /* The category's other levels are 0. */
            if (row.encoder->features[active.first].level >= 0)
                total += fmax(sums[input].when_zero - square(own), 0);
        }
    }
    return total;
}
