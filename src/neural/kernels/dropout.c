#include "neural/kernels/dropout.h"

ML_VECTORISED void ml_drop(const float *from, float *to, size_t count, float rate, uint32_t noise)
{
    float scale = 1 / (1 - rate);
    int32_t threshold = (int32_t)(rate * 0x1p24F);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        uint32_t hash = (uint32_t)i * 0x9E3779B9U + noise;
        hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
        hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
        to[i] = from[i] * scale * (float)((int32_t)(hash >> 8) >= threshold);
    }
}
