#include "neural/classic/hopfield.h"

static inline int64_t sign_of(char value)
{
    return value == '#' ? 1 : -1;
}

void ml_hopfield_start(ml_hopfield *m)
{
    for (size_t p = 0; p < m->count; p++) {
        m->overlaps[p] = 0;
        for (size_t i = 0; i < m->units; i++)
            m->overlaps[p] += sign_of(m->patterns[p * m->units + i]) * sign_of(m->state[i]);
    }
}

double ml_hopfield_energy(const ml_hopfield *m)
{
    double twice = 0;
    for (size_t p = 0; p < m->count; p++)
        twice += (double)m->units - (double)m->overlaps[p] * (double)m->overlaps[p];
    return twice / 2;
}

ml_status ml_hopfield_sweep(ml_hopfield *m)
{
    size_t before = m->flips;
    m->sweeps++;
    if (m->shuffle)
        ml_random_shuffle(&m->random, m->order, m->units);
    for (size_t next = 0; next < m->units; next++) {
        size_t i = m->order[next];
        int64_t value = sign_of(m->state[i]), sum = -(int64_t)m->count * value;
        for (size_t p = 0; p < m->count; p++)
            sum += sign_of(m->patterns[p * m->units + i]) * m->overlaps[p];
        if (sum * value >= 0)
            continue;
        m->state[i] = value < 0 ? '#' : '.';
        for (size_t p = 0; p < m->count; p++)
            m->overlaps[p] -= 2 * value * sign_of(m->patterns[p * m->units + i]);
        m->flips++;
        ML_TRY(ML_TRACE(m->trace, "flip", ML_INTEGER("sweep", m->sweeps), ML_INTEGER("unit", i + 1),
                        ML_INTEGER("sum", sum), ML_INTEGER("value", -value),
                        ML_NUMBER("energy", ml_hopfield_energy(m))));
    }
    return m->flips > before ? ML_PAUSED : ML_OK;
}
