#include "data/levels.h"

static ml_state as_state(const char *text, size_t length)
{
    return (ml_state){(const uint8_t *)text, (uint32_t)length, 0};
}

ml_status ml_levels_add(ml_levels *levels, const char *text, size_t length, int32_t *code)
{
    if (length > ML_STATE_MAX_SIZE || levels->count == INT32_MAX)
        return ML_LIMIT;
    ml_state state = as_state(text, length);
    uint32_t id;
    bool added;
    ML_TRY(ml_store_add(levels, state, ml_state_hash(state), &id, &added));
    *code = (int32_t)id;
    return added && memchr(text, '\0', length) ? ML_INVALID : ML_OK;
}

int32_t ml_levels_find(const ml_levels *levels, const char *text, size_t length)
{
    ml_state state = as_state(text, length);
    uint32_t id = ml_store_find(levels, state, ml_state_hash(state));
    return id == ML_NO_STATE ? ML_MISSING_CODE : (int32_t)id;
}

ml_status ml_levels_give(const ml_levels *levels, ml_column *column)
{
    column->levels = ml_calloc(levels->alloc, levels->count, sizeof *column->levels);
    if (!column->levels)
        return ML_NO_MEMORY;
    column->level_count = levels->count;
    for (uint32_t id = 0; id < levels->count; id++) {
        ml_state text = ml_store_get(levels, id);
        ML_TRY(
            ml_text_copy(levels->alloc, (const char *)text.bytes, text.size, &column->levels[id]));
    }
    return ML_OK;
}
