#include "learn/multinomial.h"

#include "learn/softmax.h"

void ml_multinomial_count(double *table, size_t classes, ml_bag bag, size_t label, double weight)
{
    table[label] += weight;
    for (size_t i = 0; i < bag.count; i++)
        table[(1 + (size_t)bag.entries[i].term) * classes + label] +=
            weight * bag.entries[i].weight;
}

void ml_multinomial_finish(double *table, size_t classes, size_t terms, double smoothing,
                           double *totals)
{
    double rows = 0, *counts = table + classes;
    for (size_t label = 0; label < classes; label++) {
        rows += table[label];
        totals[label] = smoothing * (double)terms;
    }
    for (size_t label = 0; label < classes; label++)
        table[label] = log(table[label] / rows);
    for (size_t term = 0; term < terms; term++)
        for (size_t label = 0; label < classes; label++)
            totals[label] += counts[term * classes + label];
    for (size_t term = 0; term < terms; term++, counts += classes)
        for (size_t label = 0; label < classes; label++)
            counts[label] = log((counts[label] + smoothing) / totals[label]);
}

size_t ml_multinomial_answer(const double *table, size_t classes, ml_bag bag, double *probabilities)
{
    memcpy(probabilities, table, classes * sizeof *table);
    for (size_t i = 0; i < bag.count; i++) {
        const double *likelihoods = table + (1 + (size_t)bag.entries[i].term) * classes;
        for (size_t label = 0; label < classes; label++)
            probabilities[label] += bag.entries[i].weight * likelihoods[label];
    }
    size_t best;
    ml_softmax_doubles(probabilities, classes, &best);
    return best;
}
