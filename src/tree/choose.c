#include "tree/choose.h"

/* C4.5's constants: how far below the average a gain may be, when ratios are equal, and the levels
 * per training row from which an attribute is left out of that average. */
static const double GAIN_ALLOWANCE = 1e-3, RATIO_TIE = 1e-6, MANY_LEVELS = 0.3;

static const ml_split *by_gain(const ml_split *splits, size_t count, double tie)
{
    const ml_split *best = NULL;
    for (const ml_split *split = splits; split < splits + count; split++)
        if (split->kind == ML_SPLIT_FOUND && (!best || split->gain > best->gain + tie))
            best = split;
    return best;
}

static bool has_many_levels(const ml_tree_context *context, size_t column)
{
    return context->shape->levels[column] >= MANY_LEVELS * (double)context->rows;
}

/* A ratio flatters a split with one tiny branch, so only those of average gain or more compete. */
static const ml_split *by_ratio(const ml_tree_context *context, const ml_split *splits,
                                size_t count)
{
    bool all_have_many = true;
    for (size_t column = 0; column < context->shape->columns; column++)
        all_have_many &= has_many_levels(context, column);
    double sum = 0, counted = 0, highest = 0;
    for (const ml_split *split = splits; split < splits + count; split++) {
        if (split->kind == ML_SPLIT_FOUND &&
            (all_have_many || !has_many_levels(context, split->column))) {
            sum += split->gain;
            counted++;
        }
    }
    const ml_split *best = NULL;
    for (const ml_split *split = splits; counted > 0 && split < splits + count; split++) {
        if (split->kind == ML_SPLIT_FOUND && split->gain >= sum / counted - GAIN_ALLOWANCE &&
            ml_gain_ratio(split) > highest + RATIO_TIE) {
            best = split;
            highest = ml_gain_ratio(split);
        }
    }
    return best;
}

const ml_split *ml_choose_split(const ml_tree_context *context, const ml_split *splits,
                                size_t count, double tie)
{
    return context->settings.method == ML_TREE_C45 ? by_ratio(context, splits, count)
                                                   : by_gain(splits, count, tie);
}
