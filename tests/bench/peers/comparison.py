"""A tuned comparison of five learners on tables/titanic-train.csv, as tests/bench/comparison.lua makes it.

It times whole processes, start-up included, with one job and with as many as there are threads, and gives the quickest.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from inputs import reference
from timing import best_of, main


def compare(jobs):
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

    table = pd.read_csv(reference("tables/titanic-train.csv"))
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


def titanic(threads, repeats):
    runs = []
    for jobs in {1, threads}:
        command = [sys.executable, "-c", f"import comparison; comparison.compare({jobs})"]
        runs.append(best_of(repeats, partial(subprocess.check_output, command, cwd=Path(__file__).parent)))
    seconds, accuracy = min(runs)
    return "scikit-learn", seconds, {"accuracy": float(accuracy)}


if __name__ == "__main__":
    main(__doc__, {"titanic": titanic})
