#include "ga/mimic.h"

#include <string.h>

#include "core/sort.h"
#include "core/vectors.h"
#include "ga/breeding.h"

enum { TRIES_FOR_A_FREE_VALUE = 4, WORK_OF_A_STEP = 1 << 20 };

/* The best few lie closer together than where they came from, and on a slope the distribution would
 * shrink to a point before it got down. So a real gene is drawn wider while its mean moves, and
 * every second child is drawn further along that way (after Bosman, Grahl and Thierens, 2008). */
static const double STEPS_AHEAD = 2, MOST_CORRELATION = 0.999;

static bool has_reals(const ml_mimic *self)
{
    return self->run.progress.task.genome.kind == ML_GENOME_REALS;
}

/* Children come first, so that on a plateau the members keep changing. */
static void keep_the_best(ml_mimic *self)
{
    ml_generations *run = &self->run;
    ml_population *members = &run->members, *all = &run->children;
    for (size_t i = 0; i < members->count; i++)
        ml_copy_member(run, members, i, all, all->count++);
    ml_rank(all->scores, all->count, self->ranked);
    members->count = ML_MIN(all->count, self->settings.kept);
    for (size_t i = 0; i < members->count; i++)
        ml_copy_member(run, all, self->ranked[i].member, members, i);
}

static void study_real_gene(ml_mimic *self, size_t place)
{
    const ml_generations *run = &self->run;
    size_t kept = run->members.count;
    ml_mimic_gene *gene = &self->genes[place];
    double *values = self->standardised + place * kept, largest = 0, squares = 0;
    for (size_t i = 0; i < kept; i++) {
        values[i] = ((const double *)ml_genes_of(run, &run->members, i))[place];
        gene->mean += values[i] / (double)kept;
    }
    for (size_t i = 0; i < kept; i++) {
        values[i] -= gene->mean;
        largest = ML_MAX(largest, fabs(values[i]));
    }
    if (largest == 0)
        return;
    for (size_t i = 0; i < kept; i++) /* scaled, so that no square overflows */
        squares += (values[i] / largest) * (values[i] / largest);
    gene->deviation = largest * sqrt(squares / (double)kept);
    for (size_t i = 0; i < kept; i++)
        values[i] = gene->deviation > 0 ? values[i] / gene->deviation : 0;
}

static size_t words_for(size_t members)
{
    return (members + 63) / 64;
}

static void pack_levels(ml_mimic *self, size_t place)
{
    size_t kept = self->run.members.count, words = words_for(kept);
    uint64_t *bits = memset(self->bits + place * words, 0, words * sizeof *bits);
    for (size_t i = 0; i < kept; i++)
        bits[i / 64] |= (uint64_t)self->levels[place * kept + i] << i % 64;
}

static void study_whole_gene(ml_mimic *self, size_t place)
{
    const ml_generations *run = &self->run;
    const ml_genome *genome = &run->progress.task.genome;
    size_t kept = run->members.count;
    ml_mimic_gene *gene = &self->genes[place];
    uint32_t *levels = self->levels + place * kept, *starts = self->starts + place * (kept + 1);
    double *values = self->values;
    uint64_t *items = self->items;
    for (uint32_t i = 0; i < kept; i++) {
        values[i] = (double)ml_whole_gene(genome, ml_genes_of(run, &run->members, i), place);
        items[i] = ml_number_item(values[i], i);
    }
    items = ml_sort_numbers(values, items, items + kept, kept);
    for (uint32_t i = 0; i < kept; i++) {
        uint32_t member = self->sorted[place * kept + i] = (uint32_t)items[i];
        if (i == 0 || values[member] != values[(uint32_t)items[i - 1]])
            starts[gene->level_count++] = i;
        levels[member] = (uint32_t)gene->level_count - 1;
    }
    starts[gene->level_count] = (uint32_t)kept;
    if (gene->level_count == 2)
        pack_levels(self, place);
    gene->entropy = self->count_logs[kept];
    for (size_t level = 0; level < gene->level_count; level++)
        gene->entropy -= self->count_logs[starts[level + 1] - starts[level]];
}

/* For two genes that each have two values, one count of shared bits gives all four counts. */
static double joint_entropy_of_bits(const ml_mimic *self, size_t first, size_t second)
{
    size_t kept = self->run.members.count, words = words_for(kept), both = 0;
    for (size_t i = 0; i < words; i++)
        both += (size_t)__builtin_popcountll(self->bits[first * words + i] &
                                             self->bits[second * words + i]);
    size_t only_first = kept - self->starts[first * (kept + 1) + 1] - both;
    size_t only_second = kept - self->starts[second * (kept + 1) + 1] - both;
    size_t neither = kept - both - only_first - only_second;
    const double *logs = self->count_logs;
    return logs[kept] - logs[neither] - logs[only_second] - logs[only_first] - logs[both];
}

/* The entropy of the pair, times the number of members, as `entropy` is. */
static double joint_entropy(ml_mimic *self, size_t first, size_t second)
{
    if (self->genes[first].level_count == 2 && self->genes[second].level_count == 2)
        return joint_entropy_of_bits(self, first, second);
    size_t kept = self->run.members.count;
    const uint32_t *sorted = self->sorted + first * kept, *levels = self->levels + second * kept;
    const uint32_t *starts = self->starts + first * (kept + 1);
    double entropy = self->count_logs[kept];
    for (size_t level = 0; level < self->genes[first].level_count; level++) {
        for (size_t i = starts[level]; i < starts[level + 1]; i++)
            self->counts[levels[sorted[i]]]++;
        for (size_t i = starts[level]; i < starts[level + 1]; i++) {
            uint32_t *count = &self->counts[levels[sorted[i]]];
            entropy -= self->count_logs[*count];
            *count = 0;
        }
    }
    return entropy;
}

/* Makes `parent` the parent of `child` if they share more than it does with its present one. */
static void consider_link(ml_mimic *self, size_t parent, size_t child)
{
    size_t kept = self->run.members.count;
    ml_mimic_gene *gene = &self->genes[child];
    double information = 0, correlation = 0;
    if (has_reals(self)) {
        correlation =
            ml_dot(self->standardised + parent * kept, self->standardised + child * kept, kept);
        correlation = fmax(-MOST_CORRELATION, fmin(correlation / (double)kept, MOST_CORRELATION));
        information = -log1p(-correlation * correlation) / 2;
    } else if (gene->level_count > 1 && self->genes[parent].level_count > 1) {
        information = self->genes[parent].entropy + gene->entropy;
        information = (information - joint_entropy(self, parent, child)) / (double)kept;
    }
    if (information > gene->information) {
        gene->parent = parent;
        gene->information = information;
        gene->correlation = correlation;
    }
}

static void plant_tree(ml_mimic *self)
{
    size_t length = self->run.progress.task.genome.length;
    size_t root = ml_random_below(&self->run.progress.random, length);
    for (size_t place = 0; place < length; place++) {
        ml_mimic_gene *gene = &self->genes[place];
        double mean_before = gene->mean;
        *gene = (ml_mimic_gene){.parent = root};
        (has_reals(self) ? study_real_gene : study_whole_gene)(self, place);
        if (has_reals(self) && self->run.progress.generation > 0) {
            gene->drift = STEPS_AHEAD * (gene->mean - mean_before);
            gene->deviation = hypot(gene->deviation, gene->drift);
        }
    }
    self->genes[root].is_linked = true;
    self->order[0] = root;
    self->linked = 1;
}

/* One step of Prim's algorithm. */
static void link_next_gene(ml_mimic *self)
{
    size_t length = self->run.progress.task.genome.length, best = length;
    for (size_t place = 0; place < length; place++) {
        if (self->genes[place].is_linked)
            continue;
        consider_link(self, self->order[self->linked - 1], place);
        if (best == length || self->genes[place].information > self->genes[best].information)
            best = place;
    }
    self->genes[best].is_linked = true;
    self->order[self->linked++] = best;
}

static ml_status learn(ml_generations *run)
{
    ml_mimic *self = (ml_mimic *)run;
    size_t length = run->progress.task.genome.length;
    if (run->children.count > 0) {
        keep_the_best(self);
        run->children.count = 0;
        plant_tree(self);
    }
    /* A run that is over needs no tree. */
    bool is_over = run->progress.reason || ml_ga_limit_reached(&run->progress);
    for (size_t work = 0; self->linked < length && !is_over; work += length * run->members.count) {
        if (work > WORK_OF_A_STEP)
            return ML_PAUSED;
        link_next_gene(self);
    }
    return ML_OK;
}

static void draw_reals(ml_mimic *self, double *genes)
{
    const ml_genome *genome = &self->run.progress.task.genome;
    ml_random *random = &self->run.progress.random;
    double *drawn = (double *)self->run.progress.room; /* in deviations from the mean */
    ml_random_normals(random, drawn, genome->length);
    for (size_t i = 0; i < genome->length; i++) {
        size_t place = self->order[i];
        const ml_mimic_gene *gene = &self->genes[place];
        drawn[place] = gene->correlation * drawn[gene->parent] +
                       sqrt(1 - gene->correlation * gene->correlation) * drawn[place];
        double centre = self->run.made % 2 ? gene->mean + gene->drift : gene->mean;
        genes[place] = ml_genome_clamp(genome, place, centre) + gene->deviation * drawn[place];
        genes[place] = ml_random_unit(random) < self->settings.noise
                           ? ml_genome_draw_gene(genome, place, random).real
                           : ml_genome_clamp(genome, place, genes[place]);
    }
}

/* A value of a random member among those that agree with the child on the parent's gene. */
static int64_t draw_whole_gene(ml_mimic *self, size_t place)
{
    ml_generations *run = &self->run;
    const ml_genome *genome = &run->progress.task.genome;
    ml_random *random = &run->progress.random;
    ml_mimic_gene *gene = &self->genes[place];
    size_t kept = run->members.count, parent = gene->parent, first = 0, end = kept;
    if (parent != place) {
        const uint32_t *starts = self->starts + parent * (kept + 1);
        uint32_t level = self->levels[parent * kept + self->genes[parent].donor];
        first = starts[level];
        end = starts[level + 1];
    }
    gene->donor = self->sorted[parent * kept + first + ml_random_below(random, end - first)];
    if (ml_random_unit(random) < self->settings.noise)
        return ml_genome_draw_gene(genome, place, random).integer;
    return ml_whole_gene(genome, ml_genes_of(run, &run->members, gene->donor), place);
}

/* A place whose draws are all taken gets one of the values that are left over. */
static void draw_permutation(ml_mimic *self, int64_t *genes)
{
    ml_ga_progress *progress = &self->run.progress;
    size_t length = progress->task.genome.length, left = 0;
    int64_t *is_taken = memset(progress->room, 0, (length + 1) * sizeof *is_taken);
    int64_t *spare = is_taken + length + 1;
    for (size_t i = 0; i < length; i++) {
        size_t place = self->order[i];
        genes[place] = 0;
        for (int tries = 0; !genes[place] && tries < TRIES_FOR_A_FREE_VALUE; tries++) {
            int64_t value = draw_whole_gene(self, place);
            genes[place] = is_taken[value] ? 0 : value;
            is_taken[value] = true;
        }
    }
    for (size_t value = 1; value <= length; value++)
        if (!is_taken[value])
            spare[left++] = (int64_t)value;
    for (size_t place = 0; left > 0; place++) {
        if (!genes[place]) {
            size_t chosen = ml_random_below(&progress->random, left);
            genes[place] = spare[chosen];
            spare[chosen] = spare[--left];
        }
    }
}

static ml_status trace_tree(ml_mimic *self)
{
    const ml_trace *trace = ml_account(&self->run);
    ML_TRY(ml_trace_members(&self->run, NULL));
    for (size_t i = 1; trace && i < self->linked; i++) {
        const ml_mimic_gene *gene = &self->genes[self->order[i]];
        ML_TRY(ML_TRACE(trace, "link", ML_INTEGER("gene", self->order[i] + 1),
                        ML_INTEGER("depends_on", gene->parent + 1),
                        ML_NUMBER("information", gene->information / log(2))));
    }
    return ML_OK;
}

static ml_status make(ml_generations *run)
{
    ml_mimic *self = (ml_mimic *)run;
    const ml_genome *genome = &run->progress.task.genome;
    if (run->members.count == 0) {
        ml_make_first_member(run);
        return ML_OK;
    }
    if (run->made == 0)
        ML_TRY(trace_tree(self));
    void *genes = ml_genes_of(run, &run->children, run->made++);
    if (genome->kind == ML_GENOME_REALS)
        draw_reals(self, genes);
    else if (genome->kind == ML_GENOME_PERMUTATION)
        draw_permutation(self, genes);
    else
        for (size_t i = 0; i < genome->length; i++)
            ml_set_whole_gene(genome, genes, self->order[i], draw_whole_gene(self, self->order[i]));
    return ML_OK;
}

static void release(ml_generations *run)
{
    ml_mimic *self = (ml_mimic *)run;
    void *blocks[] = {self->genes,  self->order,  self->standardised, self->levels,
                      self->sorted, self->starts, self->counts,       self->count_logs,
                      self->ranked, self->values, self->items,        self->bits};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(run->progress.alloc, blocks[i]);
}

static ml_status reserve_levels(ml_mimic *self, size_t length, size_t kept, ml_alloc *alloc)
{
    self->levels = ml_malloc(alloc, length, kept * sizeof *self->levels);
    self->sorted = ml_malloc(alloc, length, kept * sizeof *self->sorted);
    self->starts = ml_malloc(alloc, length, (kept + 1) * sizeof *self->starts);
    self->bits = ml_malloc(alloc, length, words_for(kept) * sizeof *self->bits);
    self->counts = ml_calloc(alloc, kept, sizeof *self->counts);
    self->count_logs = ml_calloc(alloc, kept + 1, sizeof *self->count_logs);
    self->values = ml_malloc(alloc, kept, sizeof *self->values);
    self->items = ml_malloc(alloc, 2 * kept, sizeof *self->items);
    if (!self->levels || !self->sorted || !self->starts || !self->counts || !self->count_logs ||
        !self->values || !self->items || !self->bits)
        return ML_NO_MEMORY;
    for (size_t count = 1; count <= kept; count++)
        self->count_logs[count] = (double)count * log((double)count);
    return ML_OK;
}

ml_status ml_mimic_open(ml_mimic *self, const ml_ga_task *task, const ml_mimic_settings *settings,
                        ml_alloc *alloc)
{
    static const ml_ga_method method = {.make = make, .learn = learn, .close = release};
    size_t length = task->genome.length, places = settings->generations.population + settings->kept;
    self->settings = *settings;
    ML_TRY(ml_generations_open(&self->run, &method, task, &settings->generations, places, alloc));
    self->genes = ml_calloc(alloc, length, sizeof *self->genes);
    self->order = ml_malloc(alloc, length, sizeof *self->order);
    self->ranked = ml_malloc(alloc, places, sizeof *self->ranked);
    if (!self->genes || !self->order || !self->ranked)
        return ML_NO_MEMORY;
    if (!has_reals(self))
        return reserve_levels(self, length, settings->kept, alloc);
    self->standardised = ml_malloc(alloc, length, settings->kept * sizeof(double));
    return self->standardised ? ML_OK : ML_NO_MEMORY;
}
