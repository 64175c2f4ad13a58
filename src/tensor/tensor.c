#include "tensor/tensor.h"

#include <string.h>

#include "core/denormals.h"

enum { ALIGNMENT = 64, FEW_INPUTS = 8 };

/* One block holds a tensor, its list of inputs and its values. */
static ml_status allocate(const ml_tensor *plan, size_t input_room, ml_tensor **out,
                          ml_error *error)
{
    size_t count = 0;
    ML_TRY(ml_count_numbers(&plan->shape, &count, error));
    size_t head = sizeof *plan + input_room * sizeof(ml_input);
    size_t alignment = count * sizeof(float) > ALIGNMENT ? ALIGNMENT : 1;
    ml_tensor *tensor = ml_malloc(plan->tape->alloc, 1, head + alignment + count * sizeof(float));
    if (!tensor)
        return ML_NO_MEMORY;
    char *values = (char *)tensor + head;
    *tensor = *plan;
    tensor->count = count;
    tensor->values = (float *)(values + (-(uintptr_t)values & (alignment - 1)));
    tensor->owners = 1;
    tensor->serial = ++plan->tape->made;
    *out = tensor;
    return ML_OK;
}

ml_status ml_tensor_new(ml_tape *tape, const ml_tensor_shape *shape, ml_tensor **out,
                        ml_error *error)
{
    return allocate(&(ml_tensor){.tape = tape, .shape = *shape}, 0, out, error);
}

ml_status ml_tensor_borrow(ml_tape *tape, const ml_tensor_shape *shape, float *values,
                           ml_lender lender, ml_tensor **out, ml_error *error)
{
    size_t count = 0;
    ML_TRY(ml_count_numbers(shape, &count, error));
    ML_TRY(allocate(&(ml_tensor){.tape = tape, .lender = lender}, 0, out, error));
    (*out)->shape = *shape;
    (*out)->count = count;
    (*out)->values = values;
    return ML_OK;
}

void ml_clear_gradient(ml_tensor *tensor)
{
    ml_free_for(tensor, tensor->gradient);
    tensor->gradient = NULL;
}

static void forget_operation(ml_tensor *result)
{
    if (result->kept && result->operation->free_kept)
        result->operation->free_kept(result->kept);
    else
        ml_free_for(result, result->kept);
    result->kept = NULL;
    result->operation = NULL;
    result->inputs = NULL;
    result->input_count = 0;
}

static void put_on_tape(ml_tensor *result)
{
    ml_tape *tape = result->tape;
    result->inputs = memcpy(result + 1, result->inputs, result->input_count * sizeof(ml_input));
    for (size_t i = 0; i < result->input_count; i++)
        ml_tensor_retain(result->inputs[i].tensor)->users++;
    result->earlier = tape->last;
    *(tape->last ? &tape->last->later : &tape->first) = result;
    tape->last = result;
}

static void unlink_from_tape(ml_tensor *result)
{
    *(result->earlier ? &result->earlier->later : &result->tape->first) = result->later;
    *(result->later ? &result->later->earlier : &result->tape->last) = result->earlier;
}

/* A tensor that loses its last owner joins `unowned`, a list through `later`. A graph can be too
 * deep to free by recursion. */
static void disown(ml_tensor *tensor, ml_tensor **unowned)
{
    if (--tensor->owners > 0)
        return;
    if (tensor->operation)
        unlink_from_tape(tensor);
    tensor->later = *unowned;
    *unowned = tensor;
}

static void let_go_of_inputs(ml_tensor *result, ml_tensor **unowned)
{
    ml_input *inputs = result->inputs;
    size_t count = result->input_count;
    forget_operation(result);
    for (size_t i = 0; i < count; i++) {
        inputs[i].tensor->users--;
        disown(inputs[i].tensor, unowned);
    }
}

static void free_all(ml_tensor *unowned)
{
    while (unowned) {
        ml_tensor *tensor = unowned;
        unowned = tensor->later;
        if (tensor->operation)
            let_go_of_inputs(tensor, &unowned);
        if (tensor->lender.give_back)
            tensor->lender.give_back(tensor->lender.owner);
        ml_clear_gradient(tensor);
        ml_free_for(tensor, tensor);
    }
}

void ml_tensor_release(ml_tensor *tensor)
{
    ml_tensor *unowned = NULL;
    if (tensor)
        disown(tensor, &unowned);
    free_all(unowned);
}

static bool has_outdated_input(const ml_tensor *result)
{
    for (size_t i = 0; i < result->input_count; i++) {
        const ml_tensor *input = ml_input_of(result, i);
        if (input->changed || (input->stale && ml_has_slope(result->operation, i)))
            return true;
    }
    return false;
}

/* Inputs stand before their results, so one pass finds all, and frees nothing that lies ahead. */
static void outdate_results(ml_tape *tape)
{
    ml_tensor *unowned = NULL;
    for (ml_tensor *result = tape->first, *next; result; result = next) {
        next = result->later;
        if (has_outdated_input(result)) {
            result->stale = true;
            result->tracked = false;
            unlink_from_tape(result);
            let_go_of_inputs(result, &unowned);
            ml_clear_gradient(result);
        }
    }
    free_all(unowned);
}

void ml_note_changes(ml_tensor *const *tensors, size_t count)
{
    bool used = false;
    for (size_t i = 0; i < count; i++)
        used = used || (tensors[i]->changed && tensors[i]->users > 0);
    if (used)
        outdate_results(tensors[0]->tape);
    for (size_t i = 0; i < count; i++) {
        ml_tensor *tensor = tensors[i];
        if (tensor->changed && tensor->lender.note_change)
            tensor->lender.note_change(tensor->lender.owner);
        tensor->changed = false;
    }
}

static void inherit_tracking(ml_tensor *plan)
{
    if (plan->tape->paused || !plan->operation->backward)
        return;
    for (size_t i = 0; i < plan->input_count; i++) {
        if (ml_has_slope(plan->operation, i)) {
            plan->tracked = plan->tracked || ml_input_of(plan, i)->tracked;
            plan->stale = plan->stale || ml_input_of(plan, i)->stale;
        }
    }
    plan->tracked = plan->tracked && !plan->stale;
}

static ml_status compute(ml_tensor *plan, ml_tensor **out, ml_error *error)
{
    ml_tensor *result = NULL;
    inherit_tracking(plan);
    ML_TRY(plan->operation->shape(plan, error));
    ML_TRY(allocate(plan, plan->tracked ? plan->input_count : 0, &result, error));
    unsigned mode = ml_flush_denormals();
    ml_status status = result->operation->forward(result);
    ml_restore_denormals(mode);
    if (status == ML_OK && result->tracked)
        put_on_tape(result);
    else
        forget_operation(result);
    if (status == ML_OK)
        *out = result;
    else
        ml_tensor_release(result);
    return status;
}

ml_status ml_operate(const ml_operation *operation, const ml_settings *settings,
                     ml_tensor *const *inputs, size_t input_count, ml_tensor **out, ml_error *error)
{
    ml_tape *tape = inputs[0]->tape;
    ml_input few[FEW_INPUTS];
    ml_input *list =
        input_count > FEW_INPUTS ? ml_malloc(tape->alloc, input_count, sizeof *list) : few;
    if (!list)
        return ML_NO_MEMORY;
    for (size_t i = 0; i < input_count; i++)
        list[i] = (ml_input){inputs[i]};
    ml_tensor plan = {.tape = tape,
                      .operation = operation,
                      .settings = *settings,
                      .inputs = list,
                      .input_count = input_count};
    ml_status status = compute(&plan, out, error);
    if (list != few)
        ml_free(tape->alloc, list);
    return status;
}
