"""The peers of the rows of tests/bench/rows/ga.lua that have none among the shared ones.

Usage: python evolution.py CASE [--threads N] [--repeats N]

pygmo runs on its built-in problems, so no Python is timed. Its stopping rules are off, to make the work equal.
DEAP follows its own example of symbolic regression, with a larger population.
"""

import argparse
import json
import operator
import random
import time


def in_pygmo(problem, algorithm, members):
    import pygmo

    population = pygmo.algorithm(algorithm(pygmo)).evolve(pygmo.population(problem(pygmo), members, seed=1))
    best = population.get_f().min(axis=0).sum()
    return f"pygmo {pygmo.__version__}", population.problem.get_fevals(), best


def divide(left, right):
    return left / right if right else 1


def regression():
    import deap
    from deap import algorithms, base, creator, gp, tools

    random.seed(1)
    points = [(x, x**4 + x**3 + x**2 + x) for x in (i / 10 for i in range(-10, 10))]
    primitives = gp.PrimitiveSet("main", 1)
    for function in (operator.add, operator.sub, operator.mul, divide):
        primitives.addPrimitive(function, 2)
    primitives.addEphemeralConstant("constant", draw_constant)
    if not hasattr(creator, "Program"):
        creator.create("Error", base.Fitness, weights=(-1.0,))
        creator.create("Program", gp.PrimitiveTree, fitness=creator.Error)
    calls = []

    def error(program):
        function = gp.compile(program, primitives)
        calls.append(1)
        return (sum((miss := function(x) - y) * miss for x, y in points) / len(points),)

    def grow(pset, type_):
        return gp.genFull(pset, 0, 2, type_)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", error)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("mutate", gp.mutUniform, expr=grow, pset=primitives)
    for name in ("mate", "mutate"):
        toolbox.decorate(name, gp.staticLimit(key=len, max_value=63))
    population = [creator.Program(gp.genHalfAndHalf(primitives, 2, 5)) for _ in range(500)]
    best = tools.HallOfFame(1)
    algorithms.eaSimple(population, toolbox, 0.9, 0.3, 40, halloffame=best, verbose=False)
    return f"DEAP {deap.__version__}", len(calls), best[0].fitness.values[0]


def draw_constant():
    return random.uniform(-1, 1)


CASES = {
    "cmaes": lambda: in_pygmo(lambda p: p.rosenbrock(30),
                              lambda p: p.cmaes(gen=3000, ftol=0, xtol=0, sigma0=0.25, force_bounds=True, seed=1), 14),
    "differential": lambda: in_pygmo(lambda p: p.rastrigin(30),
                                     lambda p: p.sade(gen=2000, variant=7, ftol=0, xtol=0, seed=1), 60),
    "pareto": lambda: in_pygmo(lambda p: p.zdt(1, 30), lambda p: p.nsga2(gen=1000, m=1 / 30, seed=1), 100),
    "regression": regression,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    CASES[arguments.case]()  # The first run pays for the imports.
    times = []
    for _ in range(arguments.repeats):
        started = time.perf_counter()
        peer, evaluations, best = CASES[arguments.case]()
        times.append(time.perf_counter() - started)
    quality = {"evaluations_per_s": evaluations / min(times), "best": best}
    print(json.dumps({"peer": peer, "seconds": min(times), "quality": quality}))


if __name__ == "__main__":
    main()
