/* The chain rule, from the end of the tape to its start. */
#include <string.h>

#include "core/denormals.h"
#include "core/product.h"
#include "tensor/tensor.h"

ml_status ml_pass_back(ml_tensor *result, const float *gradient, ml_error *error)
{
    for (size_t i = 0; i < result->input_count; i++) {
        ml_input *input = &result->inputs[i];
        if (input->gradient || !input->tensor->tracked || !ml_has_slope(result->operation, i))
            continue;
        input->gradient = ml_floats_for(result, input->tensor->count);
        if (!input->gradient)
            return ML_NO_MEMORY;
        if (result->operation->adds)
            ml_fill(input->gradient, input->tensor->count, 0);
    }
    unsigned mode = ml_flush_denormals();
    ml_status status = result->operation->backward(result, gradient, error);
    ml_restore_denormals(mode);
    return status;
}

/* Hands an operation that adds what its input has gathered so far. `receive` takes it back. */
static void lend_gradient(ml_input *input)
{
    ml_tensor *tensor = input->tensor;
    if (tensor->reached || !tensor->operation) {
        input->gradient = tensor->gradient;
        tensor->gradient = NULL;
    }
}

/* Takes over `gradient`. Gives whether this pass has now reached a result for the first time. */
static bool receive(ml_tensor *tensor, float *gradient)
{
    bool is_first = tensor->operation && !tensor->reached;
    if (is_first) {
        tensor->reached = true;
        ml_clear_gradient(tensor);
    }
    if (tensor->gradient) {
        ml_add_floats(tensor->gradient, gradient, tensor->count);
        ml_free_for(tensor, gradient);
    } else {
        tensor->gradient = gradient;
    }
    return is_first;
}

ml_status ml_check_tracked(const ml_tensor *tensor, ml_error *error)
{
    if (tensor->stale)
        return ml_fail(
            error, ML_INVALID,
            "this was computed from a tensor that has changed since, by an optimizer's step or by "
            "set.\nCompute it again after each step. To carry a value x from one step to the next, "
            "use x:detach().");
    if (!tensor->tracked)
        return ml_fail(error, ML_INVALID,
                       "nothing that this was computed from learns.\nMake the weights with "
                       "{ learn = true }, and compute it outside tensor.no_gradient.");
    return ML_OK;
}

ml_status ml_backward(ml_tensor *last, const float *gradient, ml_error *error)
{
    ML_TRY(ml_check_tracked(last, error));
    float *start = ml_floats_for(last, last->count);
    if (!start)
        return ML_NO_MEMORY;
    if (gradient)
        memcpy(start, gradient, last->count * sizeof *start);
    else
        ml_fill(start, last->count, 1);
    ml_status status = ML_OK;
    size_t waiting = receive(last, start);
    /* After a failure the loop goes on, only to take the marks off. */
    for (ml_tensor *result = last; waiting > 0; result = result->earlier) {
        if (!result->reached)
            continue;
        result->reached = false;
        waiting--;
        if (status == ML_OK && result->operation->adds)
            lend_gradient(&result->inputs[0]);
        if (status == ML_OK)
            status = ml_pass_back(result, result->gradient, error);
        for (size_t i = 0; i < result->input_count; i++) {
            ml_input *input = &result->inputs[i];
            if (status == ML_OK && input->gradient)
                waiting += receive(input->tensor, input->gradient);
            else
                ml_free_for(result, input->gradient);
            input->gradient = NULL;
        }
    }
    return status;
}
