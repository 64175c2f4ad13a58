#include "text/ngrams.h"

#include <math.h>

enum { EMPTY = 0, FIRST_SLOTS = 256, DISCOUNTS = 3 };
static const double USUAL_DISCOUNT = 0.75;

typedef struct {
    ml_ngram is;
    uint32_t suffix, length;
} node;

/* What ml_ngrams_finish works out for a node. */
typedef struct {
    double probability;      /* of its last symbol, after its prefix */
    double count;            /* as the smoothing sees it */
    double total;            /* of the counts of the nodes whose prefix it is: its children */
    double reserved;         /* the part of that total which is left to its suffix */
    double uses, later_uses; /* how often it stands in the text, and how often its children do */
    uint32_t child, sibling, children;
    uint32_t likeliest; /* the symbol to follow it */
} estimate;

struct ml_ngrams {
    ml_alloc *alloc;
    size_t order, symbols, counted;
    ml_smoothing smoothing;
    node *nodes;
    size_t size, capacity;
    uint32_t *slots; /* nodes by their prefix and symbol; at most half are taken */
    size_t slot_count;
    uint32_t context; /* of the training */
    estimate *estimates;
};

/* Where that node is, or else where it would go. */
static uint32_t *slot_of(const ml_ngrams *self, uint32_t prefix, uint32_t symbol)
{
    uint64_t hash = ((uint64_t)prefix << 32 | symbol) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U;
    for (size_t place = (size_t)(hash >> 32);; place++) {
        uint32_t *slot = &self->slots[place & (self->slot_count - 1)];
        const ml_ngram *there = &self->nodes[*slot].is;
        if (*slot == EMPTY || (there->prefix == prefix && there->symbol == symbol))
            return slot;
    }
}

static ml_status make_room(ml_ngrams *self, size_t more)
{
    if (self->size + more > INT32_MAX)
        return ML_LIMIT;
    ML_TRY(ML_RESERVE(self->alloc, self->nodes, self->capacity, self->size + more));
    if (self->size + more <= self->slot_count / 2)
        return ML_OK;
    size_t count = ML_MAX(FIRST_SLOTS, 2 * self->slot_count);
    uint32_t *slots = ml_calloc(self->alloc, count, sizeof *slots);
    if (!slots)
        return ML_NO_MEMORY;
    ml_free(self->alloc, self->slots);
    self->slots = slots;
    self->slot_count = count;
    for (uint32_t id = 1; id < self->size; id++)
        *slot_of(self, self->nodes[id].is.prefix, self->nodes[id].is.symbol) = id;
    return ML_OK;
}

ml_status ml_ngrams_new(ml_alloc *alloc, size_t order, ml_ngrams **out)
{
    ml_ngrams *self = *out = ml_calloc(alloc, 1, sizeof *self);
    if (!self)
        return ML_NO_MEMORY;
    *self = (ml_ngrams){alloc, order};
    ML_TRY(make_room(self, 1));
    self->nodes[self->size++] = (node){0};
    return ML_OK;
}

static uint32_t append(ml_ngrams *self, ml_ngram ngram, uint32_t suffix)
{
    self->nodes[self->size] = (node){ngram, suffix, self->nodes[ngram.prefix].length + 1};
    *slot_of(self, ngram.prefix, ngram.symbol) = (uint32_t)self->size;
    return (uint32_t)self->size++;
}

static uint32_t as_context(const ml_ngrams *self, uint32_t id)
{
    return self->nodes[id].length < self->order ? id : self->nodes[id].suffix;
}

ml_status ml_ngrams_count(ml_ngrams *self, uint32_t symbol)
{
    if (self->counted++ >= INT32_MAX)
        return ML_LIMIT;
    ML_TRY(make_room(self, self->order));
    uint32_t lacking[ML_HIGHEST_ORDER], found;
    size_t count = 0;
    for (uint32_t prefix = self->context; !(found = *slot_of(self, prefix, symbol));) {
        lacking[count++] = prefix;
        if (prefix == EMPTY)
            break;
        prefix = self->nodes[prefix].suffix;
    }
    while (count > 0)
        found = append(self, (ml_ngram){lacking[--count], symbol}, found);
    self->nodes[found].is.count++;
    self->context = as_context(self, found);
    return ML_OK;
}

ml_status ml_ngrams_add(ml_ngrams *self, ml_ngram ngram)
{
    ML_TRY(make_room(self, 1));
    if (ngram.prefix >= self->size || self->nodes[ngram.prefix].length >= self->order ||
        *slot_of(self, ngram.prefix, ngram.symbol))
        return ML_INVALID;
    uint32_t suffix = *slot_of(self, self->nodes[ngram.prefix].suffix, ngram.symbol);
    if (ngram.prefix != EMPTY && suffix == EMPTY)
        return ML_INVALID;
    append(self, ngram, suffix);
    return ML_OK;
}

/* Kneser and Ney count a shorter n-gram once for each symbol that it has followed. */
static ml_status sum_counts(ml_ngrams *self)
{
    size_t unigrams = 0;
    for (uint32_t id = (uint32_t)self->size - 1; id > EMPTY; id--) {
        const node *each = &self->nodes[id];
        estimate *own = &self->estimates[id], *prefix = &self->estimates[each->is.prefix];
        own->count += each->is.count;
        own->uses += each->is.count;
        if (own->count == 0 || each->is.symbol == 0 || each->is.symbol > self->symbols)
            return ML_INVALID;
        self->estimates[each->suffix].count += self->smoothing.kneser_ney ? 1 : own->uses;
        self->estimates[each->suffix].uses += own->uses;
        prefix->later_uses += own->uses;
        prefix->children++;
        prefix->total += own->count;
        own->sibling = prefix->child;
        prefix->child = id;
        unigrams += each->length == 1;
    }
    return unigrams == self->symbols && unigrams > 0 ? ML_OK : ML_INVALID;
}

/* For counts of 1, of 2, and of more, from how many n-grams of a length have the counts 1 to 4. A
 * short text gives no sound estimates, and then half of the count is taken. */
static void estimate_discounts(const double having[DISCOUNTS + 1], double discounts[DISCOUNTS])
{
    double ratio = having[0] / (having[0] + 2 * having[1]);
    bool sound = true;
    for (int count = 1; count <= DISCOUNTS; count++) {
        discounts[count - 1] = count - (count + 1) * ratio * having[count] / having[count - 1];
        sound = sound && discounts[count - 1] > 0 && discounts[count - 1] < count;
    }
    for (int count = 1; !sound && count <= DISCOUNTS; count++)
        discounts[count - 1] = count / 2.0;
}

/* Leaves in each `probability` what remains of the node's count. */
static void take_discounts(ml_ngrams *self)
{
    double having[ML_HIGHEST_ORDER][DISCOUNTS + 1] = {0}, discounts[ML_HIGHEST_ORDER][DISCOUNTS];
    for (size_t id = 1; id < self->size; id++)
        if (self->estimates[id].count <= DISCOUNTS + 1)
            having[self->nodes[id].length - 1][(size_t)self->estimates[id].count - 1]++;
    for (size_t length = 0; length < ML_HIGHEST_ORDER; length++)
        estimate_discounts(having[length], discounts[length]);
    for (size_t id = 1; id < self->size; id++) {
        estimate *own = &self->estimates[id];
        double discount = self->smoothing.discount;
        if (discount == 0)
            discount =
                discounts[self->nodes[id].length - 1][(size_t)fmin(own->count, DISCOUNTS) - 1];
        own->probability = own->count - discount;
        self->estimates[self->nodes[id].is.prefix].reserved += discount;
    }
}

/* The share of the probability that a context leaves to its suffix. */
static double backoff(const ml_ngrams *self, uint32_t context)
{
    const estimate *own = &self->estimates[context];
    return own->total > 0 ? own->reserved / own->total : 1;
}

/* The probability of an n-gram that came `count` times after a context of this total. */
static double with_added(const ml_ngrams *self, double count, double total)
{
    double added = self->smoothing.added;
    return (count + added) / (total + added * (double)(self->symbols + 1));
}

/* Every symbol that is no child keeps its rank from the suffix, so only the suffix's likeliest can
 * beat the children. */
static void find_likeliest(ml_ngrams *self, uint32_t id)
{
    estimate *own = &self->estimates[id];
    double highest = -1;
    if (id != EMPTY) {
        size_t length = self->smoothing.kneser_ney ? self->order - 1 : self->nodes[id].length;
        ml_context context = {id, (uint32_t)length};
        own->likeliest = self->estimates[self->nodes[id].suffix].likeliest;
        if (own->child)
            highest = ml_ngrams_advance(self, &context, own->likeliest);
    }
    for (uint32_t child = own->child; child; child = self->estimates[child].sibling)
        if (self->estimates[child].probability > highest) {
            highest = self->estimates[child].probability;
            own->likeliest = self->nodes[child].is.symbol;
        }
}

ml_status ml_ngrams_finish(ml_ngrams *self, size_t symbols, ml_smoothing smoothing)
{
    self->symbols = symbols;
    self->smoothing = smoothing;
    self->estimates = ml_calloc(self->alloc, self->size, sizeof *self->estimates);
    if (!self->estimates)
        return ML_NO_MEMORY;
    ML_TRY(sum_counts(self));
    if (smoothing.kneser_ney)
        take_discounts(self);
    self->estimates[EMPTY].probability = 1 / (double)(symbols + 1);
    for (size_t id = 1; id < self->size; id++) {
        const node *each = &self->nodes[id];
        estimate *own = &self->estimates[id];
        double total = self->estimates[each->is.prefix].total;
        if (smoothing.kneser_ney)
            own->probability =
                own->probability / total +
                backoff(self, each->is.prefix) * self->estimates[each->suffix].probability;
        else
            own->probability = with_added(self, own->count, total);
    }
    for (uint32_t id = 0; id < self->size; id++)
        find_likeliest(self, id);
    return ML_OK;
}

size_t ml_ngrams_size(const ml_ngrams *self)
{
    return self->size - 1;
}

ml_ngram ml_ngrams_node(const ml_ngrams *self, size_t id)
{
    return self->nodes[id].is;
}

/* The node whose counts are added to, or false when the context has never been seen. With nothing
 * to add there would be no answer then, so the longest context that has been seen stands in. */
static bool counted_context(const ml_ngrams *self, ml_context context, uint32_t *id)
{
    *id = context.node;
    if (self->smoothing.added > 0)
        return self->nodes[*id].length == context.length;
    while (self->estimates[*id].total == 0)
        *id = self->nodes[*id].suffix;
    return true;
}

static double added_probability(const ml_ngrams *self, ml_context context, uint32_t symbol)
{
    uint32_t id;
    if (!counted_context(self, context, &id))
        return with_added(self, 0, 0);
    uint32_t found = *slot_of(self, id, symbol);
    return found ? self->estimates[found].probability
                 : with_added(self, 0, self->estimates[id].total);
}

/* The longest known n-gram that the symbol ends after this prefix, and the share of the probability
 * that the longer prefixes left to it. */
static uint32_t back_off(const ml_ngrams *self, uint32_t prefix, uint32_t symbol, double *share)
{
    uint32_t found;
    for (*share = 1; !(found = *slot_of(self, prefix, symbol));
         prefix = self->nodes[prefix].suffix) {
        *share *= backoff(self, prefix);
        if (prefix == EMPTY)
            break;
    }
    return found;
}

/* Kneser and Ney's counts are meant for a longer context that has failed. Near the start of a text
 * there is no longer one, so the n-gram's own uses count, as they do at the highest order. */
static bool is_opening(const ml_ngrams *self, ml_context context)
{
    return self->smoothing.kneser_ney && context.length + 1 < self->order &&
           self->nodes[context.node].length == context.length &&
           self->estimates[context.node].children > 0;
}

static double opening_probability(const ml_ngrams *self, uint32_t id, uint32_t symbol)
{
    const estimate *own = &self->estimates[id];
    double discount = self->smoothing.discount > 0 ? self->smoothing.discount : USUAL_DISCOUNT;
    double share = 1;
    uint32_t lower = id == EMPTY ? EMPTY : back_off(self, self->nodes[id].suffix, symbol, &share);
    uint32_t found = *slot_of(self, id, symbol);
    double kept = found ? self->estimates[found].uses - discount : 0;
    return (kept + discount * own->children * share * self->estimates[lower].probability) /
           own->later_uses;
}

double ml_ngrams_advance(const ml_ngrams *self, ml_context *context, uint32_t symbol)
{
    double share;
    uint32_t found = back_off(self, context->node, symbol, &share);
    double probability = share * self->estimates[found].probability;
    if (!self->smoothing.kneser_ney)
        probability = added_probability(self, *context, symbol);
    else if (is_opening(self, *context))
        probability = opening_probability(self, context->node, symbol);
    *context = (ml_context){as_context(self, found),
                            (uint32_t)ML_MIN((size_t)context->length + 1, self->order - 1)};
    return probability;
}

uint32_t ml_ngrams_likeliest(const ml_ngrams *self, ml_context context)
{
    uint32_t id = context.node;
    if (!is_opening(self, context))
        return self->estimates[id].likeliest;
    uint32_t likeliest = self->estimates[self->nodes[id].suffix].likeliest;
    double highest = opening_probability(self, id, likeliest);
    for (uint32_t child = self->estimates[id].child; child;
         child = self->estimates[child].sibling) {
        double probability = opening_probability(self, id, self->nodes[child].is.symbol);
        if (probability > highest) {
            highest = probability;
            likeliest = self->nodes[child].is.symbol;
        }
    }
    return likeliest;
}

/* Sets the probabilities of a context's children, over those that its suffixes have set. */
static void set_children(const ml_ngrams *self, uint32_t id, double share, double *probabilities)
{
    if (self->smoothing.kneser_ney && id != EMPTY)
        set_children(self, self->nodes[id].suffix, share * backoff(self, id), probabilities);
    for (uint32_t child = self->estimates[id].child; child; child = self->estimates[child].sibling)
        probabilities[self->nodes[child].is.symbol] = share * self->estimates[child].probability;
}

void ml_ngrams_distribution(const ml_ngrams *self, ml_context context, double *probabilities)
{
    uint32_t id = context.node;
    ml_context after = context;
    double unseen = ml_ngrams_advance(self, &after, 0);
    bool opens = is_opening(self, context);
    for (uint32_t symbol = 0; symbol <= self->symbols; symbol++)
        probabilities[symbol] = opens ? opening_probability(self, id, symbol) : unseen;
    if (!opens && (self->smoothing.kneser_ney || counted_context(self, context, &id)))
        set_children(self, id, 1, probabilities);
}

uint32_t ml_ngrams_draw(const ml_ngrams *self, ml_context context, double temperature,
                        ml_random *random, double *room)
{
    uint32_t likeliest = ml_ngrams_likeliest(self, context);
    if (temperature == 0)
        return likeliest;
    ml_ngrams_distribution(self, context, room);
    double highest = room[likeliest], sum = 0;
    for (size_t symbol = 1; symbol <= self->symbols; symbol++) {
        sum += temperature == 1 ? room[symbol] : pow(room[symbol] / highest, 1 / temperature);
        room[symbol] = sum;
    }
    double drawn = ml_random_unit(random) * sum;
    for (uint32_t symbol = 1; symbol <= self->symbols; symbol++)
        if (drawn < room[symbol])
            return symbol;
    return likeliest;
}

void ml_ngrams_free(ml_ngrams *self)
{
    if (!self)
        return;
    ml_free(self->alloc, self->nodes);
    ml_free(self->alloc, self->slots);
    ml_free(self->alloc, self->estimates);
    ml_free(self->alloc, self);
}
