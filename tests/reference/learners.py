"""Records what scikit-learn's learners make of the public tables, for tests/lua/learn/reference_spec.lua.

Usage: python learners.py $MOONLAB_REFERENCE_DATA/tables > learners.json

Every fourth row is held out. A missing number is the training mean, a category is one column for each value, and a
missing category is each value's share: the rules of moonlab's encoder, written again here.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
import sklearn
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import PCA
from sklearn.linear_model import ElasticNet, Lasso, LogisticRegression, Ridge
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC

# For each file: the places of its inputs and of its target, from 1.
CLASSES = {
    "iris.data": (range(1, 5), 5),
    "car.data": (range(1, 7), 7),
    "penguins.csv": (range(2, 9), 1),
    "titanic-train.csv": ([3, 5, 6, 7, 8, 10, 12], 2),
    "winequality-red.csv": (range(1, 12), 12),
    "diabetes.arff": (range(1, 9), 9),
    "vote.arff": (range(1, 17), 17),
    "soybean.arff": (range(1, 36), 36),
}
AMOUNTS = {
    "auto-mpg.data": (range(2, 9), 1),
    "cpu.arff": (range(1, 7), 7),
    "penguins.csv": ([1, 2, 3, 4, 5, 7], 6),
    "winequality-red.csv": (range(1, 11), 11),
}
MEASUREMENTS = {
    "iris.data": (range(1, 5), 5),
    "penguins.csv": (range(3, 7), 1),
    "winequality-red.csv": (range(1, 12), 12),
    "diabetes.arff": (range(1, 9), 9),
}
MISSING = {"", "?", "NA"}
SHOWN = 4  # The held-out rows whose answers are recorded.


def cells(path):
    lines = [line for line in path.read_text().splitlines() if line.strip() and line[0] not in "%@"]
    if path.name == "auto-mpg.data":
        return [line.split()[:8] for line in lines]
    rows = csv.reader(lines[path.suffix == ".csv":], delimiter=";" if ";" in lines[0] else ",")
    return [[cell.strip(" '") for cell in row] for row in rows]


def encode(column, training, scale):
    missing = np.isin(column, list(MISSING))
    known = training & ~missing
    try:
        values = np.where(missing, "nan", column).astype(float)
    except ValueError:
        levels = column[:, None] == np.array(list(dict.fromkeys(column[known])))
        return np.where(missing[:, None], levels[known].mean(0), levels)
    mean, deviation = values[known].mean(), values[known].std()
    values[missing] = mean
    return ((values - mean) / deviation if scale else values)[:, None]


def load(path, inputs, target, scale=True):
    table = np.array(cells(path))
    table = table[~np.isin(table[:, target - 1], list(MISSING))]
    training = np.arange(1, len(table) + 1) % 4 != 0
    x = np.hstack([encode(table[:, place - 1], training, scale) for place in inputs])
    y = table[:, target - 1]
    return x[training], y[training], x[~training], y[~training]


def weights_for(rows):
    return 1.0 + np.arange(1, rows + 1) % 3


def by_class(model, scores):
    scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return {str(label): scores[:SHOWN, i].tolist() for i, label in enumerate(model.classes_)}


def classifiers(path, inputs, target):
    x, y, test_x, test_y = load(path, inputs, target)
    exact, weights = {"tol": 1e-10, "max_iter": 100_000}, weights_for(len(y))
    logistic = LogisticRegression(**exact).fit(x, y)
    weighted = LogisticRegression(class_weight="balanced", **exact).fit(x, y, weights)
    found = {
        "logistic": by_class(logistic, logistic.predict_proba(test_x)),
        "weighted_logistic": by_class(weighted, weighted.predict_proba(test_x)),
        "logistic_accuracy": LogisticRegression().fit(x, y).score(test_x, test_y),
        "svm_accuracy": SVC().fit(x, y).score(test_x, test_y),
    }
    for name, kernel in {"rbf": "rbf", "linear": "linear", "polynomial": "poly", "weighted": "rbf"}.items():
        svm = SVC(kernel=kernel, coef0=1, tol=1e-6).fit(x, y, weights if name == "weighted" else None)
        found[name] = by_class(svm, svm.decision_function(test_x))
    svm = SVC(probability=True, random_state=0).fit(x, y)
    chances = svm.predict_proba(test_x)[np.arange(len(test_y)), np.searchsorted(svm.classes_, test_y)]
    return found | {"svm_log_loss": -np.log(chances).mean()}


def regressors(path, inputs, target):
    x, y, test_x, test_y = load(path, inputs, target)
    y, test_y = y.astype(float), test_y.astype(float)
    exact, penalty, ridge = {"tol": 1e-12, "max_iter": 1_000_000}, 0.05 * y.std(), 30
    both = penalty + ridge / len(y)
    models = {
        "ridge": Ridge(10).fit(x, y),
        "weighted_ridge": Ridge(10).fit(x, y, weights_for(len(y))),
        "lasso": Lasso(penalty, **exact).fit(x, y),
        "weighted_lasso": Lasso(penalty, **exact).fit(x, y, weights_for(len(y))),
        "elastic_net": ElasticNet(both, l1_ratio=penalty / both, **exact).fit(x, y),
    }
    return {name: model.predict(test_x)[:SHOWN].tolist() for name, model in models.items()} | {
        "penalty": penalty,
        "ridge_r2": Ridge().fit(x, y).score(test_x, test_y),
        "lasso_r2": Lasso().fit(x, y).score(test_x, test_y),
    }


def mixture(x, covariance):
    identity = np.eye(x.shape[1])
    precisions = {"full": [identity] * 3, "tied": identity, "diag": np.ones((3, x.shape[1])), "spherical": np.ones(3)}
    start = {"weights_init": [1 / 3] * 3, "means_init": x[[0, 50, 100]], "precisions_init": precisions[covariance]}
    model = GaussianMixture(3, covariance_type=covariance, max_iter=10, tol=0, **start).fit(x)
    return {"shares": model.weights_.tolist(), "first_means": model.means_[:, 0].tolist(), "bic": model.bic(x)}


def structure(path, inputs, target):
    found = {}
    for scale in ("none", "standard"):
        x, _, test_x, _ = load(path, inputs, target, scale == "standard")
        pca = PCA(3, svd_solver="full").fit(x)
        found[scale] = {
            "explained": pca.explained_variance_ratio_.tolist(),
            "variances": pca.explained_variance_.tolist(),
            "coordinates": pca.transform(test_x)[0].tolist(),
        }
    x = load(path, inputs, target)[0]
    for name, covariance in {"full": "full", "tied": "tied", "diagonal": "diag", "spherical": "spherical"}.items():
        found[name] = mixture(x, covariance)
    for linkage in ("ward", "single", "complete", "average"):
        tree = AgglomerativeClustering(3, linkage=linkage, compute_distances=True).fit(x)
        found[linkage] = {"heights": tree.distances_[-3:].tolist(), "sizes": sorted(np.bincount(tree.labels_).tolist())}
    x = load(path, inputs, target, scale=False)[0]
    found["mixture_score"] = np.median([GaussianMixture(3, random_state=seed).fit(x).score(x) for seed in range(9)])
    return found


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return float(f"{value:.10g}") if isinstance(value, float) else value


def main():
    lines = []
    for group, tables in ((classifiers, CLASSES), (regressors, AMOUNTS), (structure, MEASUREMENTS)):
        for name, (inputs, target) in tables.items():
            entry = {"group": group.__name__, "file": name, "inputs": list(inputs), "target": target}
            lines.append(json.dumps(entry | rounded(group(Path(sys.argv[1]) / name, inputs, target))))
    print(f'{{"scikit-learn": "{sklearn.__version__}", "tables": [\n' + ",\n".join(lines) + "\n]}")


if __name__ == "__main__":
    main()
