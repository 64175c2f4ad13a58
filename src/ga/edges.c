#include "ga/edges.h"

#include <string.h>

enum { MOST_NEIGHBOURS = 4, MOST_ADOPTED = 4 };

/* The child's first `visited` genes are its tour so far; the rest are the cities that are left. */
typedef struct {
    const int64_t *parents[2];
    const int64_t *place_in[2], *place_in_child; /* by city */
    int64_t length, visited;
} journey;

/* Lists the unvisited cities next to `city` in either parent; one on a shared edge comes twice. */
static size_t open_neighbours(const journey *self, int64_t city, int64_t *out)
{
    size_t count = 0;
    for (int parent = 0; parent < 2; parent++) {
        int64_t at = self->place_in[parent][city];
        int64_t sides[] = {at ? at - 1 : self->length - 1, at + 1 < self->length ? at + 1 : 0};
        for (int side = 0; side < 2; side++) {
            out[count] = self->parents[parent][sides[side]];
            count += self->place_in_child[out[count]] >= self->visited;
        }
    }
    return count;
}

/* A shared edge first, then the neighbour that is nearest to being cut off. 0 when none is left. */
static int64_t next_city(const journey *self, int64_t city, ml_random *random)
{
    int64_t open[MOST_NEIGHBOURS], onward[MOST_NEIGHBOURS], best = 0;
    size_t count = open_neighbours(self, city, open), fewest = SIZE_MAX, ties = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (open[i] == open[j])
                return open[i];
    for (size_t i = 0; i < count; i++) {
        size_t ways = open_neighbours(self, open[i], onward);
        if (ways < fewest) {
            fewest = ways;
            ties = 0;
        }
        if (ways == fewest && ml_random_below(random, ++ties) == 0)
            best = open[i];
    }
    return best;
}

void ml_recombine_edges(const int64_t *own, const int64_t *other, int64_t *child, size_t length,
                        int64_t *room, ml_random *random)
{
    int64_t *in_own = room, *in_other = room + length + 1, *in_child = room + 2 * (length + 1);
    journey self = {{own, other}, {in_own, in_other}, in_child, (int64_t)length, 1};
    for (int64_t i = 0; i < self.length; i++) {
        child[i] = own[i];
        in_own[own[i]] = in_child[own[i]] = in_other[other[i]] = i;
    }
    for (; self.visited < self.length; self.visited++) {
        int64_t at = self.visited, city = next_city(&self, child[at - 1], random);
        if (!city)
            city = child[at + (int64_t)ml_random_below(random, (uint64_t)(self.length - at))];
        int64_t displaced = child[at], place = in_child[city];
        child[place] = displaced;
        in_child[displaced] = place;
        child[at] = city;
        in_child[city] = at;
    }
}

static size_t place_of(const int64_t *tour, int64_t city)
{
    size_t place = 0;
    while (tour[place] != city)
        place++;
    return place;
}

static bool are_neighbours(size_t one, size_t other, size_t length)
{
    size_t gap = ML_MAX(one, other) - ML_MIN(one, other);
    return gap == 1 || gap == length - 1;
}

/* Makes neighbours of the cities at two places. Each loses the edge to the city after it, or else
 * each that to the one before. */
static void join(int64_t *tour, size_t one, size_t other, bool cuts_after)
{
    size_t first = ML_MIN(one, other) + cuts_after, last = ML_MAX(one, other) - !cuts_after;
    for (; first < last; first++, last--) {
        int64_t held = tour[first];
        tour[first] = tour[last];
        tour[last] = held;
    }
}

void ml_adopt_edges(const int64_t *own, const int64_t *other, int64_t *child, size_t length,
                    int64_t *room, ml_random *random)
{
    memcpy(child, own, length * sizeof *child);
    int64_t *in_own = room;
    for (size_t i = 0; i < length; i++)
        in_own[own[i]] = (int64_t)i;
    /* The edges that both have are passed over. */
    size_t at = ml_random_below(random, length), left = length, here, there;
    do {
        here = (size_t)in_own[other[at]];
        at = at + 1 < length ? at + 1 : 0;
        there = (size_t)in_own[other[at]];
    } while (left-- > 0 && are_neighbours(here, there, length));
    bool cuts_after = ml_random_bits(random) & 1;
    for (int adopted = 0; adopted < MOST_ADOPTED && length > 3; adopted++) {
        if (are_neighbours(here, there, length))
            break;
        int64_t from = child[here], to = child[there];
        join(child, here, there, cuts_after);
        at = at + 1 < length ? at + 1 : 0;
        here = place_of(child, to);
        there = place_of(child, other[at]);
        cuts_after = child[here + 1 < length ? here + 1 : 0] != from; /* the new edge must stay */
    }
}
