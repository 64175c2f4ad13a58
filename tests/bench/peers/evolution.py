"""Evolution, by pygmo and DEAP.

pygmo runs on its built-in problems, so no Python is timed. Its stopping rules are off, to make the work equal.

onemax has 1,000 bits, 200 members and 200 generations, with tournaments of 3, two-point crossover at 0.7, and one flip
for each child on average. regression follows DEAP's own example of symbolic regression, with a larger population.
"""

import array
import operator
import random
from functools import partial
from importlib.metadata import version

import pygmo
from deap import algorithms, base, creator, gp, tools

from timing import best_of, main

DEAP = f"DEAP {version('deap')}"
BITS = 1000

creator.create("Gain", base.Fitness, weights=(1.0,))
creator.create("Bits", array.array, typecode="b", fitness=creator.Gain)
creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Program", gp.PrimitiveTree, fitness=creator.Error)


def in_pygmo(problem, algorithm, members):
    population = pygmo.algorithm(algorithm).evolve(pygmo.population(problem, members, seed=1))
    return f"pygmo {pygmo.__version__}", population.problem.get_fevals(), population.get_f().min(axis=0).sum()


def onemax():
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genes: (sum(genes),))
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=1 / BITS)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Bits(random.choices((0, 1), k=BITS)) for _ in range(200)]
    population, log = algorithms.eaSimple(population, toolbox, 0.7, 1.0, 200, verbose=False)
    return DEAP, sum(log.select("nevals")), max(member.fitness.values[0] for member in population)


def divide(left, right):
    return left / right if right else 1


def draw_constant():
    return random.uniform(-1, 1)


def regression():
    random.seed(1)
    points = [(x, x**4 + x**3 + x**2 + x) for x in (i / 10 for i in range(-10, 10))]
    primitives = gp.PrimitiveSet("main", 1)
    for function in (operator.add, operator.sub, operator.mul, divide):
        primitives.addPrimitive(function, 2)
    primitives.addEphemeralConstant("constant", draw_constant)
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
    return DEAP, len(calls), best[0].fitness.values[0]


def measure(job, threads, repeats):
    seconds, (peer, evaluations, best) = best_of(repeats, job)
    return peer, seconds, {"evaluations_per_s": evaluations / seconds, "best": best}


JOBS = {
    "onemax": onemax,
    "regression": regression,
    "rastrigin": partial(in_pygmo, pygmo.rastrigin(30), pygmo.sga(gen=500, param_s=3, seed=0), 200),
    "cmaes": partial(
        in_pygmo,
        pygmo.rosenbrock(30),
        pygmo.cmaes(gen=3000, ftol=0, xtol=0, sigma0=0.25, force_bounds=True, seed=1),
        14,
    ),
    "differential": partial(in_pygmo, pygmo.rastrigin(30), pygmo.sade(gen=2000, variant=7, ftol=0, xtol=0, seed=1), 60),
    "pareto": partial(in_pygmo, pygmo.zdt(1, 30), pygmo.nsga2(gen=1000, m=1 / 30, seed=1), 100),
}

if __name__ == "__main__":
    main(__doc__, {case: partial(measure, job) for case, job in JOBS.items()})
