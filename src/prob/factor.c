#include "prob/factor.h"

#include <string.h>

enum { BLOCK = 256 };
static const double LEAST_SAFE_PRODUCT = 1e-290;

size_t ml_bn_factor_place(const ml_bn_factor *factor, const int32_t *state)
{
    size_t place = 0;
    for (uint32_t a = 0; a < factor->axis_count; a++)
        place += (size_t)factor->axes[a].stride * (size_t)state[factor->axes[a].variable];
    return place;
}

ml_chance ml_bn_factors_product_at(const ml_bn_factor *factors, const int32_t *state)
{
    ml_chance product = 1;
    for (const ml_bn_factor *factor = factors; factor; factor = factor->next)
        product = ml_chance_product(product, factor->entries[ml_bn_factor_place(factor, state)]);
    return product;
}

ml_status ml_bn_product_open(ml_bn_product *self, const ml_bn *net, uint32_t most_operands,
                             uint32_t most_axes, uint32_t most_values, ml_arena *arena)
{
    uint32_t block = ML_MAX(BLOCK, most_values), *numbers;
    *self = (ml_bn_product){.net = net};
    ML_TAKE(arena, self->operands, most_operands);
    ML_TAKE(arena, numbers, (uint64_t)most_operands * (most_axes + block));
    ML_TAKE(arena, self->digits, most_axes);
    ML_TAKE(arena, self->axis_of, net->count);
    ML_TAKE(arena, self->terms, block);
    ML_TRY(arena->status);
    for (size_t i = 0; i < most_operands; i++) {
        self->operands[i].strides = numbers + i * (most_axes + block);
        self->operands[i].offsets = self->operands[i].strides + most_axes;
    }
    return ML_OK;
}

static uint32_t axis_length(const ml_bn_product *self, uint32_t axis)
{
    return self->net->variables[self->out->axes[axis].variable].values;
}

static void lay_out_block(const ml_bn_product *self, ml_bn_operand *operand)
{
    bool is_constant = true, is_contiguous = true;
    for (uint32_t a = self->outer_axes; a < self->out->axis_count; a++) {
        is_constant &= operand->strides[a] == 0;
        is_contiguous &= operand->strides[a] == self->out->axes[a].stride;
    }
    operand->layout = is_contiguous ? ML_BN_CONTIGUOUS : ML_BN_SCATTERED;
    if (is_constant)
        operand->layout = ML_BN_CONSTANT;
    if (operand->layout != ML_BN_SCATTERED && !self->may_underflow)
        return;
    operand->offsets[0] = 0;
    for (uint32_t a = self->out->axis_count, filled = 1; a-- > self->outer_axes;) {
        for (uint32_t value = 1; value < axis_length(self, a); value++) {
            uint32_t *copy = operand->offsets + value * filled, shift = value * operand->strides[a];
            for (uint32_t i = 0; i < filled; i++)
                copy[i] = operand->offsets[i] + shift;
        }
        filled *= axis_length(self, a);
    }
}

void ml_bn_product_begin(ml_bn_product *self, const ml_bn_factor *operands, int32_t variable,
                         bool maximises, ml_bn_factor *out)
{
    self->out = out;
    self->maximises = maximises;
    self->values = variable == ML_BN_UNKNOWN ? 1 : self->net->variables[variable].values;
    self->done = self->operand_count = 0;
    self->block = 1;
    for (self->outer_axes = out->axis_count; self->outer_axes > 0; self->outer_axes--) {
        uint64_t longer = (uint64_t)self->block * axis_length(self, self->outer_axes - 1);
        if (longer > BLOCK && self->block > 1)
            break;
        self->block = (uint32_t)longer;
    }
    for (uint32_t a = 0; a < out->axis_count; a++) {
        self->axis_of[out->axes[a].variable] = a;
        self->digits[a] = 0;
    }
    double least = 1;
    for (const ml_bn_factor *factor = operands; factor; factor = factor->next)
        least *= factor->least;
    self->may_underflow = least < LEAST_SAFE_PRODUCT;
    out->least = 1;
    out->entries = out->made;
    for (const ml_bn_factor *factor = operands; factor; factor = factor->next) {
        ml_bn_operand *operand = &self->operands[self->operand_count++];
        operand->at = factor->entries;
        operand->own_stride = 0;
        memset(operand->strides, 0, out->axis_count * sizeof *operand->strides);
        for (uint32_t a = 0; a < factor->axis_count; a++) {
            if ((int32_t)factor->axes[a].variable == variable)
                operand->own_stride = factor->axes[a].stride;
            else
                operand->strides[self->axis_of[factor->axes[a].variable]] = factor->axes[a].stride;
        }
        lay_out_block(self, operand);
    }
}

/* Gives the least entry above 0. */
ML_VECTORISED static double make_plain_block(const ml_bn_product *self, double *restrict out)
{
    double *restrict terms = self->terms, least = 1;
    const size_t block = self->block;
    const bool maximises = self->maximises;
    for (size_t value = 0; value < self->values; value++) {
        double constant = 1;
        for (uint32_t k = 0; k < self->operand_count; k++) {
            if (self->operands[k].layout == ML_BN_CONSTANT)
                constant *= self->operands[k].at[value * self->operands[k].own_stride];
        }
        if (constant == 0)
            continue;
#pragma omp simd
        for (size_t i = 0; i < block; i++)
            terms[i] = constant;
        for (uint32_t k = 0; k < self->operand_count; k++) {
            const ml_bn_operand *operand = &self->operands[k];
            const double *from = operand->at + value * operand->own_stride;
            if (operand->layout == ML_BN_CONTIGUOUS) {
#pragma omp simd
                for (size_t i = 0; i < block; i++)
                    terms[i] *= from[i];
            } else if (operand->layout == ML_BN_SCATTERED) {
#pragma omp simd
                for (size_t i = 0; i < block; i++)
                    terms[i] *= from[operand->offsets[i]];
            }
        }
        for (size_t i = 0; i < block; i++)
            out[i] = maximises ? ML_MAX(out[i], terms[i]) : out[i] + terms[i];
    }
#pragma omp simd reduction(min : least)
    for (size_t i = 0; i < block; i++) {
        double entry = out[i] > 0 ? out[i] : 1;
        least = ML_MIN(least, entry);
    }
    return least;
}

/* The same in arithmetic that cannot underflow. Gives 0 when an entry is a logarithm. */
static double make_careful_block(const ml_bn_product *self, ml_chance *out)
{
    double least = 1;
    for (size_t i = 0; i < self->block; i++) {
        for (size_t value = 0; value < self->values; value++) {
            ml_chance term = 1;
            for (uint32_t k = 0; k < self->operand_count; k++) {
                const ml_bn_operand *operand = &self->operands[k];
                size_t place = value * operand->own_stride + operand->offsets[i];
                term = ml_chance_product(term, operand->at[place]);
            }
            if (!self->maximises)
                out[i] = ml_chance_sum(out[i], term);
            else if (ml_chance_exceeds(term, out[i]))
                out[i] = term;
        }
        if (out[i] != 0)
            least = fmin(least, fmax(out[i], 0));
    }
    return least;
}

bool ml_bn_product_advance(ml_bn_product *self)
{
    ml_chance *out = self->out->made + self->done;
    memset(out, 0, self->block * sizeof *out);
    double least =
        self->may_underflow ? make_careful_block(self, out) : make_plain_block(self, out);
    self->out->least = ML_MIN(self->out->least, least);
    self->done += self->block;
    for (uint32_t a = self->outer_axes; a-- > 0;) {
        bool carries = self->digits[a] + 1 == axis_length(self, a);
        ptrdiff_t move = carries ? -(ptrdiff_t)self->digits[a] : 1;
        self->digits[a] += (uint32_t)move;
        for (uint32_t k = 0; k < self->operand_count; k++)
            self->operands[k].at += move * (ptrdiff_t)self->operands[k].strides[a];
        if (!carries)
            return false;
    }
    return true;
}
