#include "search/engine.h"

enum { USUAL_WIDTH = 100, USUALLY_LISTED = 20 };

ml_search_options ml_search_defaults(const ml_search_algorithm *algorithm)
{
    return (ml_search_options){.algorithm = algorithm,
                               .reopen = true,
                               .weight = 1,
                               .max_nodes = ML_SEARCH_NO_LIMIT,
                               .depth = ML_SEARCH_NO_LIMIT,
                               .width = USUAL_WIDTH,
                               .listed = USUALLY_LISTED};
}

static const ml_search_engine *engine_for(const ml_search_options *options)
{
    const ml_search_algorithm *algorithm = options->algorithm;
    bool has_depth = options->depth != ML_SEARCH_NO_LIMIT;
    return has_depth && algorithm->engine_with_depth ? algorithm->engine_with_depth
                                                     : algorithm->engine;
}

ml_status ml_search_new(const ml_search_problem *problem, const ml_search_options *options,
                        ml_alloc *alloc, ml_search **out)
{
    const ml_search_engine *engine = engine_for(options);
    ml_search *search = ml_calloc(alloc, 1, engine->size);
    if (!search)
        return ML_NO_MEMORY;
    *search = (ml_search){engine, alloc, *problem, *options};
    if (options->algorithm->two_sided || options->algorithm->explores) {
        search->options.repeats = ML_REPEATS_GRAPH;
        search->options.early_goal = false;
    }
    *out = search;
    return ML_OK;
}

ml_status ml_search_step(ml_search *search, size_t budget)
{
    const ml_search_engine *engine = search->engine;
    ml_search_report *report = &search->report;
    if (!search->begun) {
        search->begun = true;
        ML_TRY(engine->begin(search));
        ML_TRY(engine->choose(search));
    }
    uint64_t most = search->options.max_nodes;
    uint64_t end = report->expanded + ML_MIN(budget, most - report->expanded);
    while (report->outcome == ML_SEARCH_RUNNING && report->expanded < end) {
        ML_TRY(engine->expand(search, end - report->expanded));
        ML_TRY(engine->choose(search));
    }
    if (report->outcome == ML_SEARCH_RUNNING && report->expanded < most)
        return ML_PAUSED;
    if (report->outcome == ML_SEARCH_RUNNING)
        report->outcome = ML_SEARCH_CUT_BY_NODES;
    return ML_OK;
}

const ml_search_report *ml_search_report_of(const ml_search *search)
{
    return &search->report;
}

ml_status ml_search_read_plan(ml_search *search, const ml_plan_reader *reader, double *cost,
                              ml_state *missed)
{
    *cost = 0;
    return search->engine->read_plan(search, reader, cost, missed);
}

void ml_search_free(ml_search *search)
{
    if (!search)
        return;
    search->engine->release(search);
    ml_free(search->alloc, search);
}
