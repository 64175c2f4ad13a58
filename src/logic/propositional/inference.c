#include "logic/propositional/inference.h"

enum { WORK_IN_A_UNIT = 256 };

uint32_t ml_first_clause_not_horn(const ml_clauses *clauses)
{
    for (uint32_t index = 0; index < clauses->count; index++) {
        ml_disjunction clause = ml_clause_at(clauses, index);
        uint32_t positive = 0;
        for (uint32_t i = 0; i < clause.length; i++)
            positive += clause.literals[i] > 0;
        if (positive > 1)
            return index;
    }
    return clauses->count;
}

ml_status ml_inference_new(const ml_inference_method *method, const ml_sentences *sentences,
                           const ml_clauses *clauses, ml_inference_settings settings,
                           ml_inference **inference)
{
    ml_inference *self = *inference = ml_calloc(sentences->alloc, 1, method->size);
    if (!self)
        return ML_NO_MEMORY;
    *self = (ml_inference){method, sentences->alloc, sentences, clauses, settings};
    if (method->needs_horn_clauses && ml_first_clause_not_horn(clauses) < clauses->count)
        return ML_INVALID;
    ML_TRY(ML_ZEROED(self, self->values, (size_t)ml_symbol_count(sentences) + 1));
    return method->start(self);
}

ml_status ml_inference_step(ml_inference *inference, size_t budget)
{
    for (uint64_t spent = 0; !inference->finished; inference->work = 0) {
        if (spent >= budget)
            return ML_PAUSED;
        ML_TRY(inference->method->move(inference));
        spent += 1 + inference->work / WORK_IN_A_UNIT;
    }
    return ML_OK;
}

void ml_inference_free(ml_inference *inference)
{
    if (!inference)
        return;
    inference->method->release(inference);
    ml_free(inference->alloc, inference->values);
    ml_free(inference->alloc, inference);
}
