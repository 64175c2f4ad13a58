"""Records what scikit-learn's trees and pandas give on the reference tables.

Usage: python trees.py FOLDER_OF_TABLES > trees.json
tests/lua/tree/reference_spec.lua reads the same tables in the same way, and compares.
"""

import io
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from scipy.io import arff
from sklearn import ensemble
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeClassifier

FOLDS = 5
NUMERIC = ("iris", "diabetes", "wine")
AMOUNTS = ("cpu", "mpg", "wine amounts")
SAME_SETTINGS = {"max_iter": 30, "max_depth": 3, "max_leaf_nodes": None, "l2_regularization": 1}


def read_arff(path: Path) -> pd.DataFrame:
    text = path.read_text(encoding="latin-1").replace(", ", ",")
    table = pd.DataFrame(arff.loadarff(io.StringIO(text))[0])
    for name in table.select_dtypes(object):
        table[name] = table[name].str.decode("ascii").replace("?", np.nan)
    return table


def read_tables(folder: Path) -> dict[str, tuple[pd.DataFrame, pd.Series]]:
    titanic = pd.read_csv(folder / "titanic-train.csv").drop(columns=["PassengerId", "Name", "Ticket", "Cabin"])
    wine = pd.read_csv(folder / "winequality-red.csv", sep=";")
    tables = {
        "iris": (read_arff(folder / "iris.arff"), "class"),
        "diabetes": (read_arff(folder / "diabetes.arff"), "class"),
        "vote": (read_arff(folder / "vote.arff"), "Class"),
        "soybean": (read_arff(folder / "soybean.arff"), "class"),
        "car": (pd.read_csv(folder / "car.data", header=None).add_prefix("x"), "x6"),
        "penguins": (pd.read_csv(folder / "penguins.csv"), "species"),
        "titanic": (titanic, "Survived"),
        "wine": (wine, "quality"),
        "wine amounts": (wine, "quality"),
        "cpu": (read_arff(folder / "cpu.arff"), "class"),
        "mpg": (pd.read_csv(folder / "auto-mpg.data", sep=r"\s+", header=None, na_values="?").iloc[:, :8], 0),
    }
    return {name: (table.drop(columns=target), table[target]) for name, (table, target) in tables.items()}


def with_categories(x: pd.DataFrame) -> pd.DataFrame:
    return x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category"))


def as_numbers(x: pd.DataFrame) -> pd.DataFrame:
    encoded = pd.get_dummies(x, dtype=float)
    return encoded.fillna(encoded.mean())


def judge(model: Any, x: pd.DataFrame, y: pd.Series) -> float:
    """Accuracy or R², over folds that take every fifth row."""
    return float(cross_val_score(model, x, y, cv=PredefinedSplit(np.arange(len(y)) % FOLDS)).mean())


def class_figures(x: pd.DataFrame, y: pd.Series) -> dict[str, Any]:
    boost = ensemble.HistGradientBoostingClassifier
    categories = with_categories(x)
    fitted = boost(**SAME_SETTINGS).fit(categories, y)
    balanced = boost(class_weight="balanced", **SAME_SETTINGS).fit(categories, y)
    return {
        "loss": log_loss(y, fitted.predict_proba(categories)),
        "balanced_loss": log_loss(y, balanced.predict_proba(categories)),
        "histogram": judge(boost(random_state=0), categories, y),
        "exact": judge(ensemble.GradientBoostingClassifier(random_state=0), as_numbers(x), y),
        "adaboost": judge(ensemble.AdaBoostClassifier(random_state=0), as_numbers(x), y),
    }


def amount_figures(x: pd.DataFrame, y: pd.Series) -> dict[str, Any]:
    boost = ensemble.HistGradientBoostingRegressor
    return {
        "loss": mean_squared_error(y, boost(**SAME_SETTINGS).fit(x, y).predict(x)),
        "histogram": judge(boost(random_state=0), x, y),
        "exact": judge(ensemble.GradientBoostingRegressor(random_state=0), as_numbers(x), y),
    }


def exact_figures(x: pd.DataFrame, y: pd.Series) -> dict[str, Any]:
    """On complete tables of numbers, the same trees must grow."""
    adaboost = ensemble.AdaBoostClassifier(random_state=0).fit(x, y)
    cart = DecisionTreeClassifier(max_depth=4, min_samples_leaf=5, class_weight="balanced", random_state=0).fit(x, y)
    return {
        "errors": adaboost.estimator_errors_.tolist(),
        "votes": adaboost.estimator_weights_.tolist(),
        "adaboost_loss": log_loss(y, adaboost.predict_proba(x)),
        "cart_loss": log_loss(y, cart.predict_proba(x)),
    }


def table_figures(folder: Path) -> dict[str, Any]:
    titanic = pd.read_csv(folder / "titanic-train.csv")
    statistics = ["count", "nunique", "sum", "mean", "median", "std", "var", "min", "max", "first", "last"]
    ages = titanic.groupby(["Sex", "Pclass"])["Age"]
    numbers = titanic.select_dtypes("number")
    cabins = titanic.dropna(subset="Cabin")[["Cabin", "Fare"]]
    return {
        "groups": ages.agg([*statistics, lambda age: age.quantile(0.9)]).to_numpy().tolist(),
        "counts": titanic["Embarked"].value_counts(dropna=False).tolist(),
        "pearson": numbers.corr().to_numpy().tolist(),
        "spearman": numbers.corr(method="spearman").to_numpy().tolist(),
        "sorted": titanic.sort_values(["Embarked", "Age"], ascending=[True, False])["PassengerId"].tolist()[::20],
        "joined": titanic.merge(cabins, on="Cabin", how="left")["Fare_y"].agg(["size", "count", "sum"]).tolist(),
        "filled": titanic["Age"].fillna(ages.transform("median")).sum(),
    }


def main() -> None:
    folder = Path(sys.argv[1])
    learners = {}
    for name, (x, y) in read_tables(folder).items():
        learners[name] = amount_figures(x, y) if name in AMOUNTS else class_figures(x, y)
        if name in NUMERIC:
            learners[name] |= exact_figures(x, y)
    versions = {"scikit-learn": sklearn.__version__, "pandas": pd.__version__}
    print(json.dumps({"versions": versions, "learners": learners, "tables": table_figures(folder)}))


if __name__ == "__main__":
    main()
