/* Which of a node's candidate splits each method takes. */
#ifndef ML_TREE_CHOOSE_H
#define ML_TREE_CHOOSE_H
#include "tree/split.h"

/* NULL for none. Of those within `tie` of each other, the first wins. */
const ml_split *ml_choose_split(const ml_tree_context *context, const ml_split *splits,
                                size_t count, double tie);

static inline double ml_gain_ratio(const ml_split *split)
{
    return split->information > ML_WEIGHT_SLACK ? split->gain / split->information : 0;
}

#endif
