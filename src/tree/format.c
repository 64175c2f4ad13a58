/* A tree as bytes. The nodes stand breadth first, so their links are implied and cannot loop. */
#include <string.h>

#include "tree/forest.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is little-endian");

/* Past any real weight, and far from overflow. */
static const double HEAVIEST = 1e18;

typedef struct {
    uint32_t column : 24; /* from 1; 0 at a leaf */
    uint32_t missing_branch : 8;
    uint32_t group_count;
    double threshold;
} node_head;

static ml_status write_summary(const ml_tree *tree, size_t node, bool sparse, ml_buffer *out)
{
    if (!sparse) {
        double summary[ML_TREE_MOST_CLASSES];
        ml_tree_get_summary(tree, node, summary);
        return ml_buffer_add(out, summary, ml_tree_width(tree->shape) * sizeof *summary);
    }
    const ml_tree_entry *entries = ml_tree_entries(tree, node);
    uint32_t count = tree->nodes[node].entry_count;
    ML_TRY(ml_buffer_add(out, &count, sizeof count));
    for (size_t i = 0; i < count; i++) {
        ML_TRY(ml_buffer_add(out, &entries[i].index, sizeof entries[i].index));
        ML_TRY(ml_buffer_add(out, &entries[i].value, sizeof entries[i].value));
    }
    return ML_OK;
}

ml_status ml_tree_write(const ml_tree *tree, bool sparse, ml_buffer *out)
{
    for (size_t i = 0; i < tree->size; i++) {
        const ml_tree_node *node = &tree->nodes[i];
        node_head head = {node->branches ? node->column + 1 : 0, node->missing_branch,
                          node->group_count, node->threshold};
        ML_TRY(ml_buffer_add(out, &head, sizeof head));
        ML_TRY(write_summary(tree, i, sparse, out));
        if (node->group_count)
            ML_TRY(ml_buffer_add(out, tree->groups + node->first_group,
                                 node->group_count * sizeof *tree->groups));
    }
    return ML_OK;
}

typedef struct {
    const uint8_t *at;
    size_t left;
    bool sparse;
} reader;

static bool take(reader *from, void *to, size_t size)
{
    if (size > from->left)
        return false;
    memcpy(to, from->at, size);
    from->at += size;
    from->left -= size;
    return true;
}

static bool take_sparse(reader *from, double *summary, size_t width)
{
    uint32_t count, index;
    memset(summary, 0, width * sizeof *summary);
    if (!take(from, &count, sizeof count))
        return false;
    for (; count > 0; count--)
        if (!take(from, &index, sizeof index) || index >= width ||
            !take(from, &summary[index], sizeof *summary))
            return false;
    return true;
}

static ml_status read_summary(ml_tree *tree, size_t node, reader *from)
{
    size_t classes = tree->shape->classes, width = ml_tree_width(tree->shape);
    double summary[ML_TREE_MOST_CLASSES], weight = 0;
    if (from->sparse ? !take_sparse(from, summary, width)
                     : !take(from, summary, width * sizeof *summary))
        return ML_INVALID;
    for (size_t i = 0; i < width; i++) {
        if (!isfinite(summary[i]) || (summary[i] < 0 && (classes || i != ML_TREE_MEAN)))
            return ML_INVALID;
        weight += classes || i == ML_TREE_WEIGHT ? summary[i] : 0;
    }
    if (!(weight < HEAVIEST) || (node == 0 && weight == 0))
        return ML_INVALID;
    tree->nodes[node].weight = weight;
    return ml_tree_set_summary(tree, node, summary);
}

static ml_status read_groups(ml_tree *tree, size_t node, size_t count, reader *from)
{
    if (count > from->left / sizeof *tree->groups)
        return ML_INVALID;
    ML_TRY(ml_tree_set_groups(tree, node, from->at, count));
    from->at += count * sizeof *tree->groups;
    from->left -= count * sizeof *tree->groups;
    const uint32_t *groups = tree->groups + tree->nodes[node].first_group;
    for (size_t i = 1; i < count; i++)
        if (groups[i - 1] / 2 >= groups[i] / 2)
            return ML_INVALID;
    return groups[count - 1] / 2 < tree->shape->levels[tree->nodes[node].column] ? ML_OK
                                                                                 : ML_INVALID;
}

static ml_status read_node(ml_tree *tree, size_t node, reader *from)
{
    node_head head;
    if (!take(from, &head, sizeof head) || head.column > tree->shape->columns ||
        isnan(head.threshold))
        return ML_INVALID;
    ML_TRY(read_summary(tree, node, from));
    if (head.column == 0)
        return head.group_count == 0 && head.missing_branch == 0 ? ML_OK : ML_INVALID;
    tree->nodes[node].column = head.column - 1;
    tree->nodes[node].threshold = head.threshold;
    if (head.group_count)
        ML_TRY(read_groups(tree, node, head.group_count, from));
    size_t levels = tree->shape->levels[head.column - 1];
    size_t branches = levels && !head.group_count ? levels : 2;
    if (head.missing_branch > (branches == 2 ? 2 : 0))
        return ML_INVALID;
    tree->nodes[node].missing_branch = head.missing_branch;
    if (tree->size - node - 1 + branches > from->left / sizeof head)
        return ML_INVALID;
    return ml_tree_add_children(tree, node, branches);
}

ml_status ml_tree_read(ml_tree *tree, const uint8_t *bytes, size_t size, bool sparse,
                       ml_error *error)
{
    reader from = {bytes, size, sparse};
    ML_TRY(ml_tree_add_children(tree, 0, 1));
    for (size_t node = 0; node < tree->size; node++) {
        ml_status status = read_node(tree, node, &from);
        if (status == ML_INVALID)
            return ml_fail(error, status, "node %zu of a tree is damaged", node + 1);
        ML_TRY(status);
    }
    if (from.left > 0)
        return ml_fail(error, ML_INVALID, "a tree is damaged: bytes follow its last node");
    return ml_tree_compact(tree);
}
