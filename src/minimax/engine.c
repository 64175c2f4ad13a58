#include "minimax/engine.h"

static const ml_minimax_algorithm ALGORITHMS[] = {
    {"plain", &ml_textbook_kind},
    {"alphabeta", &ml_textbook_kind, .prunes = true},
    {"best", &ml_best_kind},
    {"mcts", &ml_mcts_kind, .plays_at_random = true},
};

const ml_minimax_algorithm *ml_minimax_find(const char *name)
{
    for (size_t i = 0; i < ML_COUNT(ALGORITHMS); i++)
        if (strcmp(ALGORITHMS[i].name, name) == 0)
            return &ALGORITHMS[i];
    return NULL;
}

ml_status ml_minimax_new(ml_alloc *alloc, ml_rules *rules, ml_state start,
                         const ml_minimax_options *options, ml_minimax **out)
{
    const ml_minimax_kind *kind = options->algorithm->kind;
    ml_minimax *engine = *out = ml_calloc(alloc, 1, kind->size);
    if (!engine)
        return ML_NO_MEMORY;
    double middle = options->least / 2 + options->most / 2;
    *engine = (ml_minimax){kind, alloc, rules, start, *options, isfinite(middle) ? middle : 0};
    engine->result.distance = -1;
    return ML_OK;
}

ml_status ml_minimax_step(ml_minimax *engine, size_t budget)
{
    uint64_t limit = engine->options.max_nodes;
    if (limit && engine->result.nodes >= limit)
        budget = 0;
    else if (limit)
        budget = ML_MIN(budget, limit - engine->result.nodes);
    ml_status status = engine->kind->step(engine, budget);
    engine->result.cut_short = status == ML_PAUSED && limit && budget == 0;
    return engine->result.cut_short ? ML_OK : status;
}

ml_status ml_minimax_finish(ml_minimax *engine)
{
    ML_TRY(engine->kind->finish(engine));
    return ML_RULES(engine->rules, finish);
}

const ml_minimax_result *ml_minimax_result_of(const ml_minimax *engine)
{
    return &engine->result;
}

const ml_game_fault *ml_minimax_fault(const ml_minimax *engine)
{
    return &engine->fault;
}

void ml_minimax_free(ml_minimax *engine)
{
    if (!engine)
        return;
    engine->kind->release(engine);
    ml_buffer_free(&engine->result.line.packed);
    ml_buffer_free(&engine->result.move_actions.packed);
    ml_free(engine->alloc, engine->result.moves);
    ml_free(engine->alloc, engine);
}

/* Each action is followed by its size and the size of its notes. */
ml_status ml_line_prepend(ml_minimax *engine, ml_line *line, size_t slot, size_t index)
{
    ml_state action;
    ML_TRY(ML_RULES(engine->rules, action, slot, index, &action));
    uint32_t sizes[] = {action.size, action.notes};
    line->packed.alloc = engine->alloc;
    ML_TRY(ml_buffer_add(&line->packed, action.bytes, (size_t)action.size + action.notes));
    ML_TRY(ml_buffer_add(&line->packed, sizes, sizeof sizes));
    line->length++;
    return ML_OK;
}

ml_state ml_line_next(const ml_line *line, size_t *end)
{
    uint32_t sizes[2];
    memcpy(sizes, line->packed.bytes + *end - sizeof sizes, sizeof sizes);
    *end -= sizeof sizes + sizes[0] + sizes[1];
    return (ml_state){line->packed.bytes + *end, sizes[0], sizes[1]};
}

ml_status ml_grow_zeroed(ml_alloc *alloc, void *array, size_t *capacity, size_t needed, size_t size)
{
    size_t before = *capacity;
    ML_TRY(ml_grow(alloc, array, capacity, needed, size));
    uint8_t *items;
    memcpy(&items, array, sizeof items);
    memset(items + before * size, 0, (*capacity - before) * size);
    return ML_OK;
}
