#include "neural/kernels/gates.h"

#include "core/lanes.h"

#define GATE(values, k) ((values) + (k)*row.units + j)

ML_BOTH_WIDTHS(ml_gates_forward,
               (ml_gates row, const float *sums, const float *added, float *hidden),
               (row, sums, added, hidden))
{
    /* Short loops, whose turns do not wait on each other, keep the divider busy. */
    for (size_t k = 0; k < 4; k++) {
        ML_EACH_GROUP(j, n, row.units, {
            ml_lanes sum = ml_load(GATE(sums, k), n) + ml_load(GATE(added, k), n);
            ML_STORE_FIRST(GATE(row.gates, k), n, k == 2 ? ML_TANH_OF(sum) : ML_SIGMOID_OF(sum));
        });
    }
    ML_EACH_GROUP(j, n, row.units, {
        ml_lanes kept = ml_load(GATE(row.gates, 1), n) * ml_load(row.cell_before + j, n);
        ml_lanes memory = kept + ml_load(GATE(row.gates, 0), n) * ml_load(GATE(row.gates, 2), n);
        ML_STORE_FIRST(row.cell + j, n, memory);
        ML_STORE_FIRST(hidden + j, n, ml_load(GATE(row.gates, 3), n) * ML_TANH_OF(memory));
    });
}

ML_BOTH_WIDTHS(ml_gates_backward,
               (ml_gates row, const float *hidden_delta, float *cell_delta, float *totals),
               (row, hidden_delta, cell_delta, totals))
{
    ML_EACH_GROUP(j, n, row.units, {
        ml_lanes input = ml_load(GATE(row.gates, 0), n), forget = ml_load(GATE(row.gates, 1), n);
        ml_lanes candidate = ml_load(GATE(row.gates, 2), n),
                 output = ml_load(GATE(row.gates, 3), n);
        ml_lanes squashed = ML_TANH_OF(ml_load(row.cell + j, n));
        ml_lanes through = ml_load(hidden_delta + j, n) * output;
        ml_lanes memory = ml_load(cell_delta + j, n) + through * (1 - squashed * squashed);
        ml_lanes let_in = memory * input, kept = memory * forget;
        ml_lanes deltas[] = {
            (1 - input) * candidate * let_in, (1 - forget) * ml_load(row.cell_before + j, n) * kept,
            (1 - candidate * candidate) * let_in, (1 - output) * squashed * through};
        for (size_t k = 0; k < 4; k++) {
            ML_STORE_FIRST(GATE(row.gates, k), n, deltas[k]);
            if (totals)
                ML_STORE_FIRST(GATE(totals, k), n, ml_load(GATE(totals, k), n) + deltas[k]);
        }
        ML_STORE_FIRST(cell_delta + j, n, kept);
    });
}
