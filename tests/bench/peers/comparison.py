"""A tuned comparison of five learners on titanic-train.csv, as tests/bench/comparison.lua makes it.

Usage: python comparison.py FILE [--threads N] [--repeats N]

It times whole processes, start-up included, with one job and with as many as `--threads`, and gives the quickest.
"""

import argparse
import json
import subprocess
import sys
import time


def compare(path, jobs):
    import pandas as pd
    from sklearn.compose import make_column_transformer
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    table = pd.read_csv(path)
    folds = StratifiedKFold(5, shuffle=True, random_state=1)
    prepare = make_column_transformer(
        (
            make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
            ["Pclass", "Age", "SibSp", "Parch", "Fare"],
        ),
        (make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder()), ["Sex", "Embarked"]),
    )
    entrants = [
        (LogisticRegression(), "C", [0.01, 0.1, 1]),
        (KNeighborsClassifier(), "n_neighbors", [3, 9, 27]),
        (SVC(), "C", [0.3, 1, 3]),
        (DecisionTreeClassifier(random_state=1), "max_depth", [3, 5, 8]),
        (RandomForestClassifier(100, random_state=1), "min_samples_leaf", [1, 3, 9]),
    ]
    means = []
    for learner, option, values in entrants:
        tuned = GridSearchCV(Pipeline([("prepare", prepare), ("last", learner)]), {"last__" + option: values}, cv=folds)
        means.append(cross_val_score(tuned, table, table["Survived"], cv=folds, n_jobs=jobs).mean())
    print(max(means))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--once", action="store_true", help="make the comparison in this process")
    given = parser.parse_args()
    if given.once:
        return compare(given.file, given.threads)
    runs = []
    for jobs in sorted({1, given.threads}) * given.repeats:
        started = time.perf_counter()
        accuracy = subprocess.check_output([sys.executable, __file__, given.file, "--once", "--threads", str(jobs)])
        runs.append((time.perf_counter() - started, float(accuracy)))
    seconds, accuracy = min(runs)
    print(json.dumps({"peer": "scikit-learn", "seconds": seconds, "quality": {"accuracy": accuracy}}))


main()
