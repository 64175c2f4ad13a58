#include "ga/edges.h"

enum { MOST_NEIGHBOURS = 4 };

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
