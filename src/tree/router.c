#include "tree/router.h"

#include <stdlib.h>
#include <string.h>

/* With more classes than this for each row, sorting the rows' classes beats a look at them all. */
enum { CLASSES_PER_ROW = 32 };

ml_status ml_router_push(ml_router *router, ml_visit visit)
{
    ML_TRY(ML_RESERVE(router->alloc, router->visits, router->visits_capacity, router->waiting + 1));
    router->visits[router->waiting++] = visit;
    return ML_OK;
}

ml_status ml_router_start(ml_router *router, const uint8_t *copies, int purpose)
{
    size_t rows = router->examples->rows, count = 0;
    const int64_t *weights = router->examples->weights;
    ML_TRY(ML_RESERVE(router->alloc, router->samples, router->samples_capacity, rows + 1));
    for (uint32_t row = 0; row < rows; row++) {
        int64_t weight = (copies ? copies[row] : 1) * (weights ? weights[row] : ML_WHOLE_ROW);
        router->samples[count] = (ml_sample){weight, row};
        count += (weight > 0) & ml_tree_has_target(router->examples, row);
    }
    router->waiting = 0;
    return ml_router_push(router, (ml_visit){.purpose = purpose, .count = count, .top = count});
}

ml_status ml_router_pop(ml_router *router, ml_visit *out)
{
    ml_visit visit = router->visits[--router->waiting];
    if (visit.missing_count > 0) {
        size_t end = visit.top + visit.count;
        ML_TRY(ML_RESERVE(router->alloc, router->samples, router->samples_capacity,
                          end + visit.missing_count));
        ml_sample *samples = router->samples;
        memcpy(samples + visit.top, samples + visit.start, visit.count * sizeof *samples);
        for (size_t i = visit.missing_start; i < visit.missing_start + visit.missing_count; i++) {
            samples[end] = samples[i];
            samples[end].weight = llrint((double)samples[i].weight * visit.share);
            end += samples[end].weight > 0;
        }
        visit.start = visit.top;
        visit.count = end - visit.top;
        visit.missing_count = 0;
        visit.top = end;
    }
    *out = visit;
    return ML_OK;
}

/* Copies a visit's rows to `spare`, each with its part: 0 for a missing value, then the last branch
 * first. */
static void find_parts(ml_router *router, const ml_tree *tree, const ml_visit *visit,
                       const uint32_t *known_branches)
{
    const ml_tree_node node = tree->nodes[visit->node];
    const ml_tree_column column = router->examples->columns[node.column];
    const ml_sample *samples = router->samples + visit->start;
    ml_sample *restrict spare = router->spare;
    for (size_t i = 0, count = visit->count; i < count; i++) {
        int64_t branch = known_branches
                             ? (int32_t)known_branches[i]
                             : ml_tree_branch(tree, &node, ml_tree_value(&column, samples[i].row));
        uint32_t part = branch < 0 ? 0 : node.branches - (uint32_t)branch;
        spare[i] = (ml_sample){samples[i].weight, samples[i].row, part};
    }
}

/* The common case, with its counters in registers. False when a row has a missing value. */
static bool deal_into_two(ml_router *router, const ml_visit *visit, ml_visit *parts)
{
    const ml_sample *spare = router->spare;
    size_t count = visit->count, in_first = 0, missing = 0;
    for (size_t i = 0; i < count; i++) {
        in_first += spare[i].branch == 1;
        missing += spare[i].branch == 0;
    }
    if (missing > 0)
        return false;
    /* The index is chosen by a mask, since a branch here would be mispredicted half the time. */
    size_t first = visit->start, second = first + in_first;
    parts[1] = (ml_visit){.start = first, .count = in_first};
    parts[2] = (ml_visit){.start = second, .count = count - in_first};
    ml_sample *restrict samples = router->samples;
    for (size_t i = 0; i < count; i++) {
        size_t is_second = spare[i].branch - 1;
        samples[first ^ ((first ^ second) & -is_second)] = spare[i];
        second += is_second;
        first += 1 - is_second;
    }
    return true;
}

static void give_missing_to_heaviest(ml_sample *samples, size_t count, ml_visit *parts,
                                     uint32_t branches)
{
    uint32_t heaviest = branches;
    for (uint32_t part = branches; part > 0; part--)
        if (parts[part].weight > parts[heaviest].weight)
            heaviest = part;
    for (size_t i = 0; i < count; i++)
        if (samples[i].branch == 0)
            samples[i].branch = heaviest;
    parts[heaviest].count += parts[0].count;
    parts[0].count = 0;
}

static void deal(ml_router *router, const ml_tree *tree, const ml_visit *visit, ml_visit *parts)
{
    uint32_t branches = tree->nodes[visit->node].branches;
    ml_sample *spare = router->spare;
    for (size_t i = 0; i < visit->count; i++) {
        parts[spare[i].branch].count++;
        parts[spare[i].branch].weight += spare[i].weight;
    }
    if (parts[0].count > 0 && !tree->share_missing)
        give_missing_to_heaviest(spare, visit->count, parts, branches);
    for (size_t part = 0, start = visit->start; part <= branches; start += parts[part++].count)
        parts[part].start = parts[part].top = start;
    for (size_t i = 0; i < visit->count; i++)
        router->samples[parts[spare[i].branch].top++] = spare[i];
}

ml_status ml_router_divide(ml_router *router, const ml_tree *tree, const ml_visit *visit,
                           const uint32_t *known_branches)
{
    uint32_t branches = tree->nodes[visit->node].branches;
    ML_TRY(ML_RESERVE(router->alloc, router->spare, router->spare_capacity, visit->count));
    ML_TRY(ML_RESERVE(router->alloc, router->visits, router->visits_capacity,
                      router->waiting + branches + 1));
    ml_visit *parts = router->visits + router->waiting;
    memset(parts, 0, (branches + 1) * sizeof *parts);
    find_parts(router, tree, visit, known_branches);
    if (branches != 2 || !deal_into_two(router, visit, parts))
        deal(router, tree, visit, parts);

    double known = 0;
    for (uint32_t part = 1; part <= branches; part++)
        known += (double)parts[part].weight;
    ml_visit missing = parts[0];
    for (uint32_t part = 1; part <= branches; part++) {
        double share = known > 0 ? (double)parts[part].weight / known : 1.0 / branches;
        parts[part - 1] = (ml_visit){
            .node = tree->nodes[visit->node].first_child + branches - part,
            .depth = visit->depth + 1,
            .purpose = visit->purpose,
            .start = parts[part].start,
            .count = parts[part].count,
            .missing_start = missing.start,
            .missing_count = share > 0 ? missing.count : 0,
            .share = share,
            .top = visit->top,
        };
    }
    router->waiting += branches;
    return ML_OK;
}

/* Works on targets scaled by a power of two, whose squares can neither overflow nor vanish. */
static double find_moments(const ml_sample *samples, size_t count, const double *targets,
                           double *moments)
{
    double least = INFINITY, most = -INFINITY, weight = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        least = ML_MIN(least, targets[samples[i].row]);
        most = ML_MAX(most, targets[samples[i].row]);
        weight += ml_weight_in_rows(samples[i].weight);
    }
    moments[ML_TREE_WEIGHT] = weight;
    moments[ML_TREE_MEAN] = count > 0 ? least : 0;
    moments[ML_TREE_DEVIATION] = 0;
    if (least >= most)
        return weight;
    double scale = ldexp(1, -ML_MAX(ilogb(fmax(-least, most)), -1000));
    for (size_t i = 0; i < count; i++)
        sum += ml_weight_in_rows(samples[i].weight) * (targets[samples[i].row] * scale);
    double mean = fmin(fmax(sum / weight, least * scale), most * scale);
    for (size_t i = 0; i < count; i++) {
        double off = targets[samples[i].row] * scale - mean;
        squares += ml_weight_in_rows(samples[i].weight) * off * off;
    }
    moments[ML_TREE_MEAN] = mean / scale;
    moments[ML_TREE_DEVIATION] = fmin(sqrt(squares / weight) / scale, most / 2 - least / 2);
    return weight;
}

double ml_router_summarise(const ml_router *router, const ml_visit *visit, size_t classes,
                           double *summary)
{
    const ml_sample *samples = router->samples + visit->start;
    if (classes == 0)
        return find_moments(samples, visit->count, router->examples->targets, summary);
    int64_t weights[ML_TREE_MOST_CLASSES];
    memset(weights, 0, classes * sizeof *weights);
    for (size_t i = 0; i < visit->count; i++)
        weights[router->examples->labels[samples[i].row]] += samples[i].weight;
    double total = 0;
    for (size_t c = 0; c < classes; c++)
        total += summary[c] = ml_weight_in_rows(weights[c]);
    return total;
}

static int compare_entries(const void *first, const void *second)
{
    const ml_tree_entry *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

/* Touches only the weights of the classes that occur. */
static double count_few_rows(const ml_router *router, const ml_visit *visit, ml_tree_entry *entries,
                             size_t *count)
{
    const ml_sample *samples = router->samples + visit->start;
    int64_t weights[ML_TREE_MOST_CLASSES];
    for (size_t i = 0; i < visit->count; i++)
        weights[router->examples->labels[samples[i].row]] = 0;
    for (size_t i = 0; i < visit->count; i++) {
        uint32_t label = (uint32_t)router->examples->labels[samples[i].row];
        if (weights[label] == 0 && samples[i].weight > 0)
            entries[(*count)++].index = label;
        weights[label] += samples[i].weight;
    }
    qsort(entries, *count, sizeof *entries, compare_entries);
    double total = 0;
    for (size_t i = 0; i < *count; i++)
        total += entries[i].value = ml_weight_in_rows(weights[entries[i].index]);
    return total;
}

double ml_router_entries(const ml_router *router, const ml_visit *visit, size_t classes,
                         ml_tree_entry *entries, size_t *count)
{
    *count = 0;
    if (classes > CLASSES_PER_ROW * visit->count)
        return count_few_rows(router, visit, entries, count);
    double summary[ML_TREE_MOST_CLASSES];
    double weight = ml_router_summarise(router, visit, classes, summary);
    for (uint32_t i = 0; i < (classes ? classes : ML_TREE_MOMENTS); i++)
        if (!classes || summary[i] != 0)
            entries[(*count)++] = (ml_tree_entry){i, summary[i]};
    return weight;
}

void ml_router_free(ml_router *router)
{
    ml_free(router->alloc, router->samples);
    ml_free(router->alloc, router->spare);
    ml_free(router->alloc, router->visits);
    *router = (ml_router){router->alloc, router->examples};
}
