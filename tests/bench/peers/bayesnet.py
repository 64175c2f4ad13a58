"""Bayes nets. `error` is the largest difference from a known probability.

exact answers the 70 queries of bayes/answers.tsv, each with a fresh inference. weighting draws 20,000 weighted samples
of the net alarm for each of its 10 queries.
"""

import logging
import re
from collections import namedtuple
from importlib.metadata import version

import numpy as np
import pyagrum
from threadpoolctl import threadpool_limits

from inputs import reference
from timing import best_of, main

SAMPLES = 20_000

Query = namedtuple("Query", "network target evidence posterior")


def read_queries():
    queries = []
    for line in reference("bayes/answers.tsv").read_text().splitlines()[1:]:
        network, target, evidence, known = line.split("\t")
        # The net child has a value named ">=7.5", so only the first "=" divides.
        seen = dict(item.split("=", 1) for item in evidence.split(";"))
        queries.append(Query(network, target, seen, [float(item.split("=")[-1]) for item in known.split(";")]))
    return queries


def read_network(text):
    """pyAgrum's own reader rounds to float32, and rejects the names of child's values."""
    net = pyagrum.BayesNet()
    for name, values in re.findall(r"variable (\S+) \{[^{]*\{ (.*?) \}", text):
        net.add(pyagrum.LabelizedVariable(name, name, values.split(", ")))
    for family, body in re.findall(r"probability \( (.*?) \) \{([^}]*)", text):
        child, *parents = re.split(r" \| |, ", family)
        for parent in parents:
            net.addArc(parent, child)
        for values, numbers in re.findall(r"(?:table|\((.*)\)) (.*);", body):
            row = np.array(numbers.split(", "), float)
            net.cpt(child)[dict(zip(parents, values.split(", ")))] = row / row.sum()
    return net


def measure(answer, queries, repeats):
    with threadpool_limits(1):
        seconds, found = best_of(repeats, lambda: [answer(query) for query in queries])
    return seconds, max(abs(posterior - query.posterior).max() for posterior, query in zip(found, queries))


def exact(threads, repeats):
    """Shafer-Shenoy is a little faster here than pyAgrum's other two exact engines."""
    pyagrum.setNumberOfThreads(1)
    queries = read_queries()
    nets = {name: read_network(reference(f"bayes/{name}.bif").read_text()) for name in {q.network for q in queries}}

    def answer(query):
        engine = pyagrum.ShaferShenoyInference(nets[query.network])
        engine.setEvidence(query.evidence)
        engine.addTarget(query.target)
        return engine.posterior(query.target).toarray()

    seconds, error = measure(answer, queries, repeats)
    return f"pyagrum {pyagrum.__version__}", seconds, {"error": error}


def weighting(threads, repeats):
    """pgmpy samples whole columns at once, which makes it faster than pyAgrum."""
    from pgmpy.readwrite import BIFReader
    from pgmpy.sampling import BayesianModelSampling

    logging.disable(logging.WARNING)  # pgmpy warns of each row that it has to normalise.
    net = BIFReader(str(reference("bayes/alarm.bif")), n_jobs=1).get_model()
    queries = [query for query in read_queries() if query.network == "alarm"]

    def answer(query):
        rows = BayesianModelSampling(net).likelihood_weighted_sample(
            list(query.evidence.items()), SAMPLES, seed=0, show_progress=False, n_jobs=1
        )
        totals = rows.groupby(query.target)["_weight"].sum()
        return totals.reindex(net.states[query.target], fill_value=0).to_numpy() / totals.sum()

    seconds, error = measure(answer, queries, repeats)
    quality = {"samples_per_second": SAMPLES * len(queries) / seconds, "error": error}
    return f"pgmpy {version('pgmpy')}", seconds, quality


if __name__ == "__main__":
    main(__doc__, {"exact": exact, "weighting": weighting})
