#include "tree/focus.h"

/* A copy is made when it is this much smaller than the last, and that one outgrows the cache. */
enum { SHRINKAGE = 6, CACHE_BYTES = 1 << 18, FEWEST_ROWS = 8 };

static size_t rank_size(const ml_ranks *ranks)
{
    return ranks->wide ? sizeof *ranks->wide : ranks->narrow != NULL;
}

static size_t column_size(const ml_ranks *ranks, size_t rows)
{
    return (rank_size(ranks) * rows + 3) & ~(size_t)3;
}

static size_t table_size(const ml_tree_context *context, size_t rows)
{
    size_t size = 0;
    for (size_t column = 0; column < context->shape->columns; column++)
        size += column_size(&context->ranks[column], rows);
    return size;
}

static ml_status lay_out(ml_focus *focus, ml_rank_copy *copy, size_t rows)
{
    const ml_tree_context *context = focus->context;
    if (!copy->places)
        copy->places = ml_malloc(focus->alloc, context->examples->rows, sizeof *copy->places);
    if (!copy->ranks)
        copy->ranks = ml_malloc(focus->alloc, context->shape->columns, sizeof *copy->ranks);
    if (!copy->places || !copy->ranks)
        return ML_NO_MEMORY;
    ML_TRY(ML_RESERVE(focus->alloc, copy->bytes, copy->capacity, table_size(context, rows)));
    uint8_t *at = copy->bytes;
    for (size_t column = 0; column < context->shape->columns; column++) {
        ml_ranks *ranks = &copy->ranks[column];
        *ranks = context->ranks[column];
        ranks->narrow = ranks->narrow ? at : NULL;
        ranks->wide = ranks->wide ? (uint32_t *)at : NULL;
        at += column_size(ranks, rows);
    }
    copy->rows = rows;
    return ML_OK;
}

/* A forest's node reads too few of the columns to repay a copy of them all. */
static bool is_worth_a_copy(const ml_focus *focus, size_t rows, size_t source_rows)
{
    const ml_tree_context *context = focus->context;
    size_t features = context->settings.features;
    return (features == 0 || features >= context->shape->columns) && rows >= FEWEST_ROWS &&
           rows * SHRINKAGE <= source_rows && focus->count < ML_MOST_COPIES &&
           table_size(context, source_rows) > CACHE_BYTES;
}

ml_status ml_focus_on(ml_focus *focus, size_t depth, ml_node_rows *node)
{
    while (focus->count > 0 && focus->copies[focus->count - 1].depth >= depth)
        focus->count--;
    const ml_rank_copy *last = focus->count > 0 ? &focus->copies[focus->count - 1] : NULL;
    node->ranks = last ? last->ranks : focus->context->ranks;
    for (size_t i = 0; i < node->count; i++)
        node->places[i] = last ? last->places[node->rows[i]] : node->rows[i];
    focus->source = NULL;
    if (!is_worth_a_copy(focus, node->count, last ? last->rows : focus->context->examples->rows))
        return ML_OK;

    ml_rank_copy *copy = &focus->copies[focus->count];
    ML_TRY(lay_out(focus, copy, node->count));
    ML_TRY(
        ML_RESERVE(focus->alloc, focus->source_places, focus->source_places_capacity, node->count));
    for (uint32_t i = 0; i < node->count; i++) {
        focus->source_places[i] = node->places[i];
        copy->places[node->rows[i]] = node->places[i] = i;
    }
    copy->depth = depth;
    focus->count++;
    focus->source = node->ranks;
    node->ranks = copy->ranks;
    return ML_OK;
}

void ml_focus_fill(const ml_focus *focus, size_t column)
{
    if (!focus->source)
        return;
    const ml_rank_copy *copy = &focus->copies[focus->count - 1];
    const ml_ranks from = focus->source[column], to = copy->ranks[column];
    const uint32_t *places = focus->source_places;
    size_t rows = copy->rows;
    for (size_t i = 0; from.narrow && i < rows; i++)
        to.narrow[i] = from.narrow[places[i]];
    for (size_t i = 0; from.wide && i < rows; i++)
        to.wide[i] = from.wide[places[i]];
}

void ml_focus_free(ml_focus *focus)
{
    for (size_t i = 0; i < ML_MOST_COPIES; i++) {
        ml_free(focus->alloc, focus->copies[i].places);
        ml_free(focus->alloc, focus->copies[i].ranks);
        ml_free(focus->alloc, focus->copies[i].bytes);
    }
    ml_free(focus->alloc, focus->source_places);
}
