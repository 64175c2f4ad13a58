#include "logic/propositional/sentences.h"

#include <stdio.h>
#include <stdlib.h>

ml_status ml_symbol_named(ml_sentences *sentences, const char *name, size_t size, int32_t *symbol)
{
    if (ml_symbol_count(sentences) >= 2 * ML_MOST_SYMBOLS || size > UINT32_MAX)
        return ML_LIMIT;
    ml_state key = {(const uint8_t *)name, (uint32_t)size};
    uint32_t id;
    bool added;
    ML_TRY(ml_store_add(&sentences->names, key, ml_state_hash(key), &id, &added));
    *symbol = sentences->numbered + (int32_t)id + 1;
    return ML_OK;
}

ml_status ml_symbol_auxiliary(ml_sentences *sentences, int32_t *symbol)
{
    char name[16];
    int size = snprintf(name, sizeof name, "%c%d", ML_AUXILIARY_MARK, ++sentences->auxiliaries);
    return ml_symbol_named(sentences, name, (size_t)size, symbol);
}

ml_state ml_symbol_name(const ml_sentences *sentences, int32_t symbol)
{
    if (symbol <= sentences->numbered)
        return (ml_state){0};
    return ml_store_get(&sentences->names, (uint32_t)(symbol - sentences->numbered - 1));
}

bool ml_symbol_is_auxiliary(const ml_sentences *sentences, int32_t symbol)
{
    ml_state name = ml_symbol_name(sentences, symbol);
    return name.size > 0 && name.bytes[0] == ML_AUXILIARY_MARK;
}

ml_status ml_sentences_join(ml_sentences *sentences, ml_connective connective, const ml_part *parts,
                            size_t count, ml_part *compound)
{
    if (count > INT32_MAX || sentences->compound_count >= INT32_MAX - ML_FIRST_COMPOUND)
        return ML_LIMIT;
    ML_TRY(ML_RESERVE(sentences->alloc, sentences->parts, sentences->parts_capacity,
                      sentences->part_count + count + 1));
    ML_TRY(ML_RESERVE(sentences->alloc, sentences->compounds, sentences->compounds_capacity,
                      sentences->compound_count + 1));
    sentences->compounds[sentences->compound_count] =
        (ml_compound){connective, (uint32_t)count, sentences->part_count};
    for (size_t i = 0; i < count; i++)
        sentences->parts[sentences->part_count++] = parts[i];
    *compound = ML_FIRST_COMPOUND + (ml_part)sentences->compound_count++;
    return ML_OK;
}

ml_status ml_sentences_add(ml_sentences *sentences, ml_part root)
{
    ML_TRY(ML_RESERVE(sentences->alloc, sentences->roots, sentences->roots_capacity,
                      sentences->count + 1));
    sentences->roots[sentences->count++] = root;
    return ML_OK;
}

ml_status ml_sentences_add_clause(ml_sentences *sentences, const ml_part *literals, size_t count)
{
    ml_part clause;
    ML_TRY(ml_sentences_join(sentences, ML_OR, literals, count, &clause));
    return ml_sentences_add(sentences, clause);
}

/* How the parts of one set of sentences are known in another. */
typedef struct {
    int32_t numbered, *named;
    ml_part compound_shift;
} renaming;

static ml_part renamed(const renaming *to, ml_part part)
{
    if (part >= ML_FIRST_COMPOUND)
        return part + to->compound_shift;
    if (abs(part) <= to->numbered)
        return part;
    int32_t symbol = to->named[abs(part) - to->numbered - 1];
    return part < 0 ? -symbol : symbol;
}

static ml_status append_renamed(ml_sentences *sentences, const ml_sentences *other, renaming *to)
{
    for (int32_t symbol = other->numbered + 1; symbol <= ml_symbol_count(other); symbol++) {
        int32_t *own = &to->named[symbol - other->numbered - 1];
        ml_state name = ml_symbol_name(other, symbol);
        ML_TRY(ml_symbol_is_auxiliary(other, symbol)
                   ? ml_symbol_auxiliary(sentences, own)
                   : ml_symbol_named(sentences, (const char *)name.bytes, name.size, own));
    }
    for (size_t i = 0; i < other->compound_count; i++) {
        const ml_compound *compound = &other->compounds[i];
        size_t first = sentences->part_count;
        ml_part copy;
        ML_TRY(ml_sentences_join(sentences, compound->connective, other->parts + compound->first,
                                 compound->count, &copy));
        for (size_t at = first; at < sentences->part_count; at++)
            sentences->parts[at] = renamed(to, sentences->parts[at]);
    }
    for (size_t i = 0; i < other->count; i++)
        ML_TRY(ml_sentences_add(sentences, renamed(to, other->roots[i])));
    return ML_OK;
}

ml_status ml_sentences_append(ml_sentences *sentences, const ml_sentences *other)
{
    if (other->numbered > sentences->numbered)
        return ML_INVALID;
    renaming to = {other->numbered,
                   ml_malloc(sentences->alloc, other->names.count, sizeof(int32_t)),
                   (ml_part)sentences->compound_count};
    ml_status status = to.named ? append_renamed(sentences, other, &to) : ML_NO_MEMORY;
    ml_free(sentences->alloc, to.named);
    return status;
}

ml_status ml_sentences_deny(ml_sentences *sentences, size_t first)
{
    size_t count = sentences->count - first;
    const ml_part *denied = count > 0 ? sentences->roots + first : NULL;
    ml_part all = count == 1 ? *denied : 0, denial;
    if (count != 1)
        ML_TRY(ml_sentences_join(sentences, ML_AND, denied, count, &all));
    ML_TRY(ml_sentences_join(sentences, ML_NOT, &all, 1, &denial));
    sentences->count = first;
    return ml_sentences_add(sentences, denial);
}

size_t ml_sentences_word_count(const ml_sentences *sentences)
{
    return (size_t)ml_symbol_count(sentences) + 1 + sentences->compound_count;
}

uint64_t ml_part_value(const ml_sentences *sentences, const uint64_t *words, ml_part part)
{
    if (part >= ML_FIRST_COMPOUND)
        return words[ml_symbol_count(sentences) + 1 + (part - ML_FIRST_COMPOUND)];
    return part < 0 ? ~words[-part] : words[part];
}

static uint64_t compound_value(const ml_sentences *sentences, const uint64_t *words,
                               const ml_compound *compound)
{
    const ml_part *parts = sentences->parts + compound->first;
    if (compound->count == 0)
        return compound->connective == ML_AND ? UINT64_MAX : 0;
    uint64_t value = ml_part_value(sentences, words, parts[0]);
    for (uint32_t i = 1; i < compound->count; i++) {
        uint64_t next = ml_part_value(sentences, words, parts[i]);
        if (compound->connective == ML_AND)
            value &= next;
        else if (compound->connective == ML_OR)
            value |= next;
        else
            value = compound->connective == ML_IMPLIES ? ~value | next : ~(value ^ next);
    }
    return compound->connective == ML_NOT ? ~value : value;
}

uint64_t ml_sentences_evaluate(const ml_sentences *sentences, uint64_t *words)
{
    uint64_t *values = words + ml_symbol_count(sentences) + 1, all = UINT64_MAX;
    for (size_t i = 0; i < sentences->compound_count; i++)
        values[i] = compound_value(sentences, words, &sentences->compounds[i]);
    for (size_t i = 0; i < sentences->count && all; i++)
        all &= ml_part_value(sentences, words, sentences->roots[i]);
    return all;
}

void ml_table_block(const ml_sentences *sentences, uint64_t block, uint64_t *words)
{
    /* Bit k of each of the numbers 0 to 63. */
    static const uint64_t LOW_BITS[] = {0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                        0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
    int32_t symbols = ml_symbol_count(sentences), low = ML_COUNT(LOW_BITS);
    for (int32_t bit = 0; bit < symbols; bit++)
        words[symbols - bit] = bit < low ? LOW_BITS[bit] : -(block >> (bit - low) & 1);
}

void ml_sentences_free(ml_sentences *sentences)
{
    ml_store_free(&sentences->names);
    ml_free(sentences->alloc, sentences->compounds);
    ml_free(sentences->alloc, sentences->parts);
    ml_free(sentences->alloc, sentences->roots);
    *sentences = ml_sentences_empty(sentences->alloc);
}
