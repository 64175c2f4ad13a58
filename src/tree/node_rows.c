/* Lays a node's rows out for the search for splits. */
#include "tree/split.h"

/* Shares of a row are rounded, which blurs the gains. */
static const double TIE = 1e-12, TIE_AMONG_SHARES = 1e-8;

ml_status ml_node_rows_new(ml_alloc *alloc, const ml_tree_context *context, ml_node_rows *node)
{
    node->rows = ml_malloc(alloc, context->rows, sizeof *node->rows);
    node->payloads = ml_malloc(alloc, context->rows, sizeof *node->payloads);
    node->places = ml_malloc(alloc, context->rows, sizeof *node->places);
    node->totals = ml_malloc(alloc, context->shape->classes, sizeof *node->totals);
    return node->rows && node->payloads && node->places && node->totals ? ML_OK : ML_NO_MEMORY;
}

static void load_labels(ml_node_rows *node, const ml_tree_context *context,
                        const ml_sample *samples, const ml_tree_entry *entries, size_t entry_count)
{
    uint16_t label_of[ML_TREE_MOST_CLASSES];
    node->classes = entry_count;
    for (size_t label = 0; label < entry_count; label++) {
        label_of[entries[label].index] = (uint16_t)label;
        node->totals[label] = 0;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        uint32_t label = label_of[context->examples->labels[samples[i].row]];
        int64_t weight = samples[i].weight;
        if (node->packed) {
            weight >>= ML_WEIGHT_BITS;
            node->payloads[i] = (uint32_t)weight << ML_LABEL_BITS | label;
        } else {
            node->payloads[i] = i;
            node->outcomes[i] = (ml_outcome){weight, .label = label};
        }
        node->totals[label] += weight;
    }
    for (size_t label = 0; label < node->classes; label++)
        node->weight += node->totals[label];
}

static void load_targets(ml_node_rows *node, const double *targets, const ml_sample *samples,
                         const ml_tree_entry *moments)
{
    double mean = moments[ML_TREE_MEAN].value, deviation = moments[ML_TREE_DEVIATION].value;
    for (uint32_t i = 0; i < node->count; i++) {
        double half_off = targets[samples[i].row] / 2 - mean / 2; /* the whole may overflow */
        double standard = deviation > 0 ? half_off / deviation * 2 : 0;
        node->payloads[i] = i;
        node->outcomes[i] =
            (ml_outcome){samples[i].weight, .sum = standard * (double)samples[i].weight};
        node->weight += samples[i].weight;
        node->sum += node->outcomes[i].sum;
    }
}

ml_status ml_node_rows_load(ml_alloc *alloc, const ml_tree_context *context,
                            const ml_sample *samples, size_t count, const ml_tree_entry *entries,
                            size_t entry_count, ml_node_rows *node)
{
    int64_t any_bits = 0;
    for (size_t i = 0; i < count; i++) {
        node->rows[i] = samples[i].row;
        any_bits |= samples[i].weight;
    }
    bool whole = any_bits % ML_WHOLE_ROW == 0 && !context->examples->weights;
    node->count = count;
    node->classes = 0;
    node->weight = 0;
    node->sum = 0;
    node->packed = whole && context->shape->classes > 0;
    node->unit = node->packed ? 1 : ml_weight_in_rows(1);
    node->tie = whole ? TIE : TIE_AMONG_SHARES;
    if (!node->packed)
        ML_TRY(ML_RESERVE(alloc, node->outcomes, node->outcomes_capacity, count));
    if (context->shape->classes)
        load_labels(node, context, samples, entries, entry_count);
    else
        load_targets(node, context->examples->targets, samples, entries);
    return ML_OK;
}

void ml_node_rows_free(ml_alloc *alloc, ml_node_rows *node)
{
    ml_free(alloc, node->rows);
    ml_free(alloc, node->payloads);
    ml_free(alloc, node->places);
    ml_free(alloc, node->outcomes);
    ml_free(alloc, node->totals);
}
