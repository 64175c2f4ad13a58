#include "text/vocabulary.h"

#include <stdlib.h>

#include "data/accents.h"
#include "text/letters.h"

void ml_vocabulary_begin(ml_vocabulary *self, ml_alloc *alloc, ml_term_rules rules)
{
    *self = (ml_vocabulary){rules, .terms = {alloc}, .stop_words = {alloc}, .tokens = {alloc}};
}

/* Copies the text as valid UTF-8 with composed accents, in small letters unless the rules keep its
 * case. */
static ml_status normalise(ml_vocabulary *self, const char *text, ml_error *error)
{
    size_t size = strlen(text);
    if (size > INT32_MAX / 4)
        return ml_fail(error, ML_LIMIT, "a text has more than 500 MB.");
    self->tokens.size = 0;
    ML_TRY(ml_buffer_add(&self->tokens, text, size + 1));
    self->tokens.size = size;
    uint8_t *bytes = self->tokens.bytes;
    bool has_wide_letter = false, folds = !self->rules.keeps_case;
    for (size_t at = 0; at < size;) {
        ml_character character = ml_decode(bytes + at, size - at);
        if (character.code == ML_BAD_CHARACTER)
            memset(bytes + at, ' ', character.size);
        else if (character.size > 1)
            has_wide_letter |= ml_class_of(character.code) == ML_LETTER;
        else if (folds && character.code - 'A' < 26)
            bytes[at] += 'a' - 'A';
        at += character.size;
    }
    if (has_wide_letter && folds)
        ML_TRY(ml_fold_case(&self->tokens, error));
    return has_wide_letter ? ml_compose_accents(&self->tokens, error) : ML_OK;
}

static ml_status begin_token(ml_vocabulary *self, size_t start)
{
    ML_TRY(
        ML_RESERVE(self->tokens.alloc, self->starts, self->starts_capacity, self->token_count + 1));
    self->starts[self->token_count++] = (uint32_t)start;
    return ML_OK;
}

/* These two pack the tokens in place, and note where each starts and where a next one would. */

static ml_status split_characters(ml_vocabulary *self)
{
    uint8_t *bytes = self->tokens.bytes;
    size_t size = self->tokens.size, kept = 0;
    for (size_t at = 0; at < size;) {
        ml_character character = ml_decode(bytes + at, size - at);
        if (ml_class_of(character.code) != ML_SPACE) {
            ML_TRY(begin_token(self, kept));
            memmove(bytes + kept, bytes + at, character.size);
            kept += character.size;
        } else if (kept == 0 || bytes[kept - 1] != ' ') {
            ML_TRY(begin_token(self, kept));
            bytes[kept++] = ' ';
        }
        at += character.size;
    }
    return begin_token(self, kept);
}

static ml_status split_words(ml_vocabulary *self)
{
    ML_TRY(ml_buffer_add(&self->tokens, " ", 1));
    uint8_t *bytes = self->tokens.bytes;
    size_t size = self->tokens.size, kept = 0, start = 0, letters = 0;
    for (size_t at = 0; at < size;) {
        ml_character character = ml_decode(bytes + at, size - at);
        if (ml_class_of(character.code) == ML_LETTER) {
            for (size_t i = 0; i < character.size; i++)
                bytes[kept++] = bytes[at + i];
            letters++;
        } else if (letters > 0) {
            bool is_stopped =
                self->stop_words.count > 0 &&
                ml_levels_find(&self->stop_words, (const char *)bytes + start, kept - start) >= 0;
            if (letters >= self->rules.shortest && !is_stopped) {
                ML_TRY(begin_token(self, start));
                bytes[kept++] = ' ';
                start = kept;
            }
            kept = start;
            letters = 0;
        }
        at += character.size;
    }
    return begin_token(self, start);
}

static ml_status split(ml_vocabulary *self, const char *text, ml_error *error)
{
    self->token_count = 0;
    ML_TRY(normalise(self, text, error));
    ML_TRY(self->rules.characters ? split_characters(self) : split_words(self));
    self->token_count--;
    return ML_OK;
}

/* The run of `n` tokens from `first`, without the space that follows a word. */
static const char *term_at(const ml_vocabulary *self, size_t first, size_t n, size_t *length)
{
    *length = self->starts[first + n] - self->starts[first] - !self->rules.characters;
    return (const char *)self->tokens.bytes + self->starts[first];
}

ml_status ml_vocabulary_stop(ml_vocabulary *self, const char *text, ml_error *error)
{
    ML_TRY(split(self, text, error));
    for (size_t token = 0; token < self->token_count; token++) {
        size_t length;
        int32_t code;
        const char *word = term_at(self, token, 1, &length);
        ML_TRY(ml_levels_add(&self->stop_words, word, length, &code));
    }
    return ML_OK;
}

static ml_status find_or_add(ml_vocabulary *self, const char *term, size_t length, int32_t *code)
{
    size_t before = self->terms.count;
    ML_TRY(ML_RESERVE(self->terms.alloc, self->facts, self->facts_capacity, before + 1));
    self->facts[before] = (ml_term_facts){0};
    return ml_levels_add(&self->terms, term, length, code);
}

static ml_status put_in_bag(ml_vocabulary *self, uint32_t term, size_t *count)
{
    uint32_t *place = &self->facts[term].place;
    if (*place == 0) {
        ML_TRY(ML_RESERVE(self->terms.alloc, self->entries, self->entries_capacity, *count + 1));
        self->entries[*count] = (ml_bag_entry){term, 1};
        *place = (uint32_t)++ * count;
    } else if (!self->rules.binary) {
        self->entries[*place - 1].weight++;
    }
    return ML_OK;
}

static ml_status gather_terms(ml_vocabulary *self, bool grows, size_t *count)
{
    for (size_t n = self->rules.least_n; n <= self->rules.most_n; n++)
        for (size_t first = 0; first + n <= self->token_count; first++) {
            size_t length;
            const char *term = term_at(self, first, n, &length);
            int32_t code = grows ? 0 : ml_levels_find(&self->terms, term, length);
            if (grows)
                ML_TRY(find_or_add(self, term, length, &code));
            if (code != ML_MISSING_CODE)
                ML_TRY(put_in_bag(self, (uint32_t)code, count));
        }
    return ML_OK;
}

/* Counts the text's terms in `entries`. */
static ml_status fill_bag(ml_vocabulary *self, const char *text, bool grows, size_t *count,
                          ml_error *error)
{
    *count = 0;
    ML_TRY(split(self, text, error));
    ml_status status = gather_terms(self, grows, count);
    for (size_t i = 0; i < *count; i++)
        self->facts[self->entries[i].term].place = 0;
    return status;
}

ml_status ml_vocabulary_count(ml_vocabulary *self, const char *text, ml_error *error)
{
    size_t count;
    ML_TRY(fill_bag(self, text, true, &count, error));
    for (size_t i = 0; i < count; i++) {
        ml_term_facts *facts = &self->facts[self->entries[i].term];
        facts->texts++;
        facts->uses += (uint64_t)self->entries[i].weight;
    }
    return ML_OK;
}

typedef struct {
    uint64_t head; /* its first eight bytes, which settle most comparisons */
    const uint8_t *bytes;
    uint32_t size, term;
    uint64_t uses;
} candidate;

static int by_bytes(const void *a, const void *b)
{
    const candidate *first = a, *second = b;
    if (first->head != second->head)
        return first->head < second->head ? -1 : 1;
    int order = memcmp(first->bytes, second->bytes, ML_MIN(first->size, second->size));
    return order ? order : (first->size > second->size) - (first->size < second->size);
}

static int by_uses(const void *a, const void *b)
{
    const candidate *first = a, *second = b;
    if (first->uses != second->uses)
        return first->uses > second->uses ? -1 : 1;
    return by_bytes(a, b);
}

ml_status ml_vocabulary_choose(const ml_vocabulary *self, size_t least, size_t commonest,
                               size_t most, uint32_t *chosen, size_t *count)
{
    candidate *candidates = ml_malloc(self->terms.alloc, self->terms.count, sizeof *candidates);
    if (!candidates)
        return ML_NO_MEMORY;
    size_t found = 0;
    for (uint32_t term = 0; term < self->terms.count; term++) {
        if (self->facts[term].texts < least || self->facts[term].texts > commonest)
            continue;
        ml_state text = ml_store_get(&self->terms, term);
        uint64_t head = 0;
        for (size_t i = 0; i < sizeof head; i++)
            head = head << 8 | (i < text.size ? text.bytes[i] : 0);
        candidates[found++] =
            (candidate){head, text.bytes, text.size, term, self->facts[term].uses};
    }
    if (found > most)
        qsort(candidates, found, sizeof *candidates, by_uses);
    *count = ML_MIN(found, most);
    qsort(candidates, *count, sizeof *candidates, by_bytes);
    for (size_t i = 0; i < *count; i++)
        chosen[i] = candidates[i].term;
    ml_free(self->terms.alloc, candidates);
    return ML_OK;
}

ml_status ml_vocabulary_add(ml_vocabulary *self, const char *term, size_t length, uint32_t texts)
{
    size_t before = self->terms.count;
    int32_t code;
    ML_TRY(find_or_add(self, term, length, &code));
    self->facts[code].texts = texts;
    return self->terms.count > before ? ML_OK : ML_INVALID;
}

void ml_vocabulary_weigh(ml_vocabulary *self, size_t all_texts)
{
    self->tfidf = true;
    for (size_t term = 0; term < self->terms.count; term++)
        self->facts[term].rarity =
            log((1.0 + (double)all_texts) / (1.0 + self->facts[term].texts)) + 1;
}

ml_status ml_vocabulary_bag(ml_vocabulary *self, const char *text, ml_bag *bag, ml_error *error)
{
    ML_TRY(fill_bag(self, text, false, &bag->count, error));
    bag->entries = self->entries;
    if (!self->tfidf)
        return ML_OK;
    double squares = 0;
    for (size_t i = 0; i < bag->count; i++) {
        self->entries[i].weight *= self->facts[self->entries[i].term].rarity;
        squares += self->entries[i].weight * self->entries[i].weight;
    }
    for (size_t i = 0; i < bag->count; i++)
        self->entries[i].weight /= sqrt(squares);
    return ML_OK;
}

void ml_vocabulary_free(ml_vocabulary *self)
{
    ml_alloc *alloc = self->terms.alloc;
    if (!alloc)
        return;
    ml_free(alloc, self->facts);
    ml_free(alloc, self->starts);
    ml_free(alloc, self->entries);
    ml_store_free(&self->terms);
    ml_store_free(&self->stop_words);
    ml_buffer_free(&self->tokens);
    *self = (ml_vocabulary){0};
}
