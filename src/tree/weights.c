#include "tree/weights.h"

#include <math.h>

/* A bag may hold 255 copies of every row, and their weight must still fit. */
static const double MOST_COPIES = 0x1p25;

void ml_weights_fix(const double *weights, size_t count, int64_t *fixed)
{
    double total = 0;
    bool whole = true;
    for (size_t row = 0; row < count; row++) {
        total += weights[row];
        whole &= weights[row] == floor(weights[row]);
    }
    double scale = whole && total <= MOST_COPIES ? 1 : (double)count / total;
    for (size_t row = 0; row < count; row++)
        fixed[row] = llrint(fmax(weights[row] * scale * (double)ML_WHOLE_ROW, 1));
}
