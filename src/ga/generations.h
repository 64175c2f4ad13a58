/* The loop of every method that works a generation at a time: make children, score them, and learn
 * from them. */
#ifndef ML_GA_GENERATIONS_H
#define ML_GA_GENERATIONS_H
#include "ga/progress.h"

#define ML_EVERY_GENERATION UINT64_MAX

/* Of the methods that sort each generation. */
enum { ML_MOST_RANKED_MEMBERS = 100000 };

typedef struct {
    uint8_t *genes; /* count x size */
    double *scores;
    size_t count;
} ml_population;

typedef struct {
    size_t population;    /* at most UINT32_MAX */
    uint64_t generations; /* made after the first population */
    uint64_t stall;       /* generations with no new best that end the run; 0 for no limit */
    uint64_t account;     /* the generation whose making is traced in full */
} ml_generation_settings;

typedef struct ml_generations ml_generations;

/* A method's own struct begins with its ml_generations, and these are given that. */
typedef struct {
    /* Makes at least one more child, and counts it in `made`. */
    ml_status (*make)(ml_generations *self);
    /* Optional. Stands in for the scoring of the next child by one number. */
    ml_status (*score)(ml_generations *self);
    /* Sets `members` from the children, which are too few when a limit has cut them short. It gives
     * ML_PAUSED to be called again. */
    ml_status (*learn)(ml_generations *self);
    /* Optional. Changes the generation's entry in the history. */
    void (*describe)(const ml_generations *self, ml_ga_record *record);
    /* Frees what is the method's own. */
    void (*close)(ml_generations *self);
} ml_ga_method;

/* Start from zeroes. Callers read `progress` and `members`. */
struct ml_generations {
    ml_ga_progress progress;
    ml_generation_settings settings;
    const ml_ga_method *method;
    ml_population members;  /* the last whole generation */
    ml_population children; /* the next one: `count` of them have a score */
    size_t made;            /* children that have genes */
    uint64_t improved_in;   /* the generation that brought the best */
    uint64_t began_at;      /* the evaluations before this generation */
    bool is_learning;
};

/* Runs no callback. Both populations get room for `places`. Close it also after a failure. */
ml_status ml_generations_open(ml_generations *self, const ml_ga_method *method,
                              const ml_ga_task *task, const ml_generation_settings *settings,
                              size_t places, ml_alloc *alloc);

/* Gives both populations room for `places`, and keeps what they hold. */
ml_status ml_generations_reserve(ml_generations *self, size_t places);

/* Evaluates `budget` candidates, or one batch; ML_PAUSED means call again. */
ml_status ml_generations_step(ml_generations *self, size_t budget);

/* Ends a paused run because its time is up. */
ml_status ml_generations_stop(ml_generations *self);

void ml_generations_close(ml_generations *self);

static inline void *ml_genes_of(const ml_generations *self, const ml_population *population,
                                size_t member)
{
    return population->genes + member * self->progress.size;
}

/* Puts a candidate of `from`, with its score, at a place of `to`. */
void ml_copy_member(const ml_generations *self, const ml_population *from, size_t member,
                    ml_population *to, size_t place);

/* The children become the members. */
void ml_promote_children(ml_generations *self);

/* The child takes the place of the member with its number, unless it is worse. Gives whether. */
bool ml_replace_parent(ml_generations *self, size_t child);

/* The first of those with the highest score. */
size_t ml_best_member(const ml_population *population);

/* The trace, while the generation under way is one to account for. */
static inline const ml_trace *ml_account(const ml_generations *self)
{
    uint64_t wanted = self->settings.account, generation = self->progress.generation;
    bool is_wanted = generation > 0 && (wanted == generation || wanted == ML_EVERY_GENERATION);
    return is_wanted ? self->progress.task.trace : NULL;
}

/* Traces each member. `shares` holds their chances of being a parent, or is NULL. */
ml_status ml_trace_members(ml_generations *self, const double *shares);

#endif
