#include "ga/breeding.h"

void ml_make_first_member(ml_generations *run)
{
    ml_ga_first_genes(&run->progress, run->made, ml_genes_of(run, &run->children, run->made));
    run->made++;
}

/* `unless_changed_from` is NULL, or genes that the child must not be left with. */
static ml_status mutate(ml_generations *run, size_t child, const void *unless_changed_from)
{
    ml_ga_progress *progress = &run->progress;
    const ml_ga_task *task = &progress->task;
    void *genes = ml_genes_of(run, &run->children, child);
    size_t count = 0;
    if (task->hooks.mutate) {
        ML_TRY(task->hooks.mutate(task->hooks.self, genes));
    } else {
        count =
            ml_mutate(&task->mutation, &task->genome, genes, progress->places, &progress->random);
        if (!count && unless_changed_from &&
            ml_genome_same(&task->genome, genes, unless_changed_from)) {
            size_t place =
                ml_mutate_anywhere(&task->mutation, &task->genome, genes, &progress->random);
            progress->places[count++] = (int64_t)place + 1;
        }
        if (!count)
            return ML_OK;
    }
    return ML_TRACE(ml_account(run), "mutate", ML_INTEGER("child", child + 1),
                    ML_WHEN(count, ML_INTEGERS("places", progress->places, count)),
                    ml_ga_genes_field(progress, genes));
}

ml_status ml_breed(ml_generations *run, const ml_breeding *breeding, const uint32_t pair[2],
                   size_t wanted)
{
    ml_ga_progress *progress = &run->progress;
    const ml_ga_task *task = &progress->task;
    const void *parents[] = {ml_genes_of(run, &run->members, pair[0]),
                             ml_genes_of(run, &run->members, pair[1])};
    void *children[] = {ml_genes_of(run, &run->children, run->made),
                        ml_genes_of(run, &run->children, run->made + 1)};
    wanted = ML_MIN(wanted, ML_COUNT(children));
    ml_cuts cuts = {0};
    bool crossed = ml_random_unit(&progress->random) < breeding->crossover_rate;
    if (!crossed) {
        for (size_t i = 0; i < wanted; i++)
            ml_genome_copy(&task->genome, children[i], parents[i]);
    } else if (task->hooks.cross) {
        ML_TRY(task->hooks.cross(task->hooks.self, parents, children));
    } else {
        cuts = ml_crossover_draw_cuts(breeding->crossover, task->genome.length, &progress->random);
        ml_cross(breeding->crossover, &task->genome, cuts, parents, children, wanted,
                 progress->room, &progress->random);
    }
    for (size_t i = 0; i < wanted && run->made < run->settings.population; i++) {
        int64_t numbers[] = {pair[i] + 1, pair[1 - i] + 1};
        ML_TRY(ML_TRACE(ml_account(run), "cross", ML_INTEGER("child", run->made + 1),
                        ML_INTEGERS("parents", numbers, 2), ML_BOOLEAN("crossed", crossed),
                        ML_WHEN(cuts.count, ML_INTEGERS("cuts", cuts.at, cuts.count)),
                        ml_ga_genes_field(progress, children[i])));
        ML_TRY(mutate(run, run->made++, breeding->forbids_copies ? parents[i] : NULL));
    }
    return ML_OK;
}
