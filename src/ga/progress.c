#include "ga/progress.h"

#include <string.h>

ml_status ml_ga_progress_open(ml_ga_progress *progress, const ml_ga_task *task, ml_alloc *alloc)
{
    *progress = (ml_ga_progress){.task = *task, .alloc = alloc, .stride = 1};
    progress->random = ml_random_seeded(task->seed, 0);
    progress->size = ml_genome_size(&task->genome);
    progress->best = ml_calloc(alloc, 1, progress->size);
    progress->room = ml_malloc(alloc, ml_genome_room(&task->genome), sizeof(int64_t));
    progress->places = ml_malloc(alloc, task->genome.length, sizeof(int64_t));
    return progress->best && progress->room && progress->places ? ML_OK : ML_NO_MEMORY;
}

void ml_ga_progress_close(ml_ga_progress *progress)
{
    void *blocks[] = {progress->best, progress->room, progress->places, progress->history};
    for (size_t i = 0; i < ML_COUNT(blocks); i++)
        ml_free(progress->alloc, blocks[i]);
}

double ml_ga_count(ml_ga_progress *progress, const void *genes, double fitness)
{
    double score = ml_ga_oriented(&progress->task, fitness);
    const ml_genome *genome = &progress->task.genome;
    bool is_neater = score == progress->best_score &&
                     ml_genome_used(genome, genes) < ml_genome_used(genome, progress->best);
    if (progress->evaluations++ == 0 || score > progress->best_score || is_neater) {
        progress->best_score = score;
        progress->found_at = progress->evaluations;
        ml_genome_copy(genome, progress->best, genes);
    }
    return score;
}

void ml_ga_first_genes(ml_ga_progress *progress, size_t number, void *genes)
{
    const ml_ga_task *task = &progress->task;
    if (number < task->initial_count)
        memcpy(genes, (const uint8_t *)task->initial + number * progress->size, progress->size);
    else
        ml_genome_draw(&task->genome, &progress->random, genes);
}

ml_ga_reason ml_ga_limit_reached(const ml_ga_progress *progress)
{
    const ml_ga_task *task = &progress->task;
    if (progress->best_score >= ml_ga_oriented(task, task->target))
        return ML_GA_TARGET;
    return progress->evaluations >= task->evaluations ? ML_GA_EVALUATIONS : ML_GA_RUNNING;
}

/* Drops the last record unless it falls on the stride, and every other one when the history is
 * full. */
static void thin_history(ml_ga_progress *progress)
{
    ml_ga_record *history = progress->history;
    size_t count = progress->history_count;
    if (count && history[count - 1].generation % progress->stride)
        count--;
    if (count == progress->task.most_records) {
        count = (count + 1) / 2;
        for (size_t i = 0; i < count; i++)
            history[i] = history[2 * i];
        progress->stride *= 2;
    }
    progress->history_count = count;
}

ml_status ml_ga_add_record(ml_ga_progress *progress, ml_ga_record record)
{
    const ml_ga_hooks *hooks = &progress->task.hooks;
    record.generation = progress->generation++;
    record.evaluations = progress->evaluations;
    if (progress->task.most_records)
        thin_history(progress);
    ML_TRY(ML_RESERVE(progress->alloc, progress->history, progress->history_capacity,
                      progress->history_count + 1));
    progress->history[progress->history_count++] = record;
    bool has_best = !isnan(record.best);
    ML_TRY(ML_TRACE(progress->task.trace, "generation", ML_INTEGER("generation", record.generation),
                    ML_INTEGER("evaluations", record.evaluations),
                    ML_WHEN(has_best, ML_NUMBER("best", record.best)),
                    ML_WHEN(has_best, ML_NUMBER("mean", record.mean)),
                    ML_WHEN(has_best, ml_ga_genes_field(progress, progress->best))));
    bool stop = false;
    if (hooks->observe)
        ML_TRY(hooks->observe(hooks->self, &record, progress->best, &stop));
    if (stop && !progress->reason)
        progress->reason = ML_GA_CALLBACK;
    return ML_OK;
}
