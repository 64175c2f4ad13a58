#include <math.h>
#include <string.h>

#include "core/denormals.h"
#include "tensor/tensor.h"

const ml_operation *ml_operation_named(const char *name)
{
    static const ml_operation *const lists[] = {ml_arithmetic, ml_functions, ml_reductions,
                                                ml_arranging,  ml_indexing,  ml_products,
                                                ml_layers,     ml_images,    ml_losses};
    for (size_t i = 0; i < ML_COUNT(lists); i++)
        for (const ml_operation *operation = lists[i]; operation->name; operation++)
            if (strcmp(operation->name, name) == 0)
                return operation;
    return NULL;
}

ml_status ml_shape_as_input(ml_tensor *result, ml_error *error)
{
    (void)error;
    result->shape = ml_input_of(result, 0)->shape;
    return ML_OK;
}

typedef struct {
    ml_part whole;
    size_t parts;
    void (*run)(const ml_part *part);
} sharing;

static void run_part(void *user, size_t task, int worker)
{
    const sharing *shared = user;
    ml_part part = shared->whole;
    uint64_t items = part.count;
    part.first = (size_t)(items * task / shared->parts);
    part.count = (size_t)(items * (task + 1) / shared->parts) - part.first;
    part.worker = worker;
    unsigned mode = ml_flush_denormals();
    shared->run(&part);
    ml_restore_denormals(mode);
}

void ml_share(const ml_tensor *result, const void *job, size_t items, size_t parts,
              void (*run)(const ml_part *part))
{
    sharing shared = {{result, job, .count = items}, ML_MIN(parts, items), run};
    if (shared.parts > 1)
        ml_pool_run(result->tape->pool, shared.parts, run_part, &shared);
    else
        run(&shared.whole);
}

ml_status ml_check_indices(const ml_tensor *indices, size_t most, const char *noun,
                           const ml_tensor *subject, ml_error *error)
{
    most = ML_MIN(most, (size_t)ML_MOST_INDEX - 1);
    for (size_t i = 0; i < indices->count; i++) {
        float index = indices->values[i];
        if (!(index >= 1 && index <= (float)most && index == (float)(int32_t)index))
            return ml_fail(error, ML_INVALID,
                           "for the shape %s, each %s must be a whole number from 1 to %zu, "
                           "got %.9g.%s",
                           ML_SHAPE_TEXT(&subject->shape), noun, most, isnan(index) ? NAN : index,
                           index == 0 ? "\nCounting starts at 1, as everywhere in Lua." : "");
    }
    return ML_OK;
}
