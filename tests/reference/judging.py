"""Writes judging.json: scikit-learn's figures for the metrics, chains and bags of words.

Usage: MOONLAB_REFERENCE_DATA=FOLDER python judging.py

Every third row is a test row, and cross-validation leaves out one row at a time, so nothing depends on a shuffle.
"""

import json
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import sklearn
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

DATA = Path(os.environ["MOONLAB_REFERENCE_DATA"])
TABLES = DATA / "tables"


def split(inputs, targets):
    is_test = np.arange(1, len(targets) + 1) % 3 == 0
    return inputs[~is_test], targets[~is_test], inputs[is_test], targets[is_test]


def class_scores(model, inputs, targets):
    training, labels, test, actual = split(inputs, targets)
    model.fit(training, labels)
    predicted, chances = model.predict(test), model.predict_proba(test)
    macro = {"average": "macro", "zero_division": 0}
    indicators = actual[:, None] == model.classes_
    ranked = (indicators[:, 1], chances[:, 1]) if len(model.classes_) == 2 else (indicators, chances)
    return {
        "accuracy": metrics.accuracy_score(actual, predicted),
        "balanced": metrics.balanced_accuracy_score(actual, predicted),
        "precision": metrics.precision_score(actual, predicted, **macro),
        "recall": metrics.recall_score(actual, predicted, **macro),
        "f1": metrics.f1_score(actual, predicted, **macro),
        "mcc": metrics.matthews_corrcoef(actual, predicted),
        "kappa": metrics.cohen_kappa_score(actual, predicted),
        "log_loss": metrics.log_loss(actual, chances, labels=model.classes_),
        "auc": metrics.roc_auc_score(*ranked),
        "average_precision": metrics.average_precision_score(*ranked),
    }


def curves(scores, actual):
    false_rate, recall, thresholds = metrics.roc_curve(actual, scores, drop_intermediate=False)
    precision = metrics.precision_recall_curve(actual, scores)[0][::-1]
    points = range(1, len(thresholds), 25)
    return {
        "count": len(thresholds),
        "auc": metrics.roc_auc_score(actual, scores),
        "average_precision": metrics.average_precision_score(actual, scores),
        "points": [[i + 1, thresholds[i], recall[i], false_rate[i], precision[i]] for i in points],
    }


def regression(cars):
    training, amounts, test, actual = split(cars.iloc[:, 1:].to_numpy(), cars.iloc[:, 0].to_numpy())
    model = make_pipeline(SimpleImputer(strategy="median"), LinearRegression()).fit(training, amounts)
    predicted = model.predict(test)
    drops = permutation_importance(model, test, actual, n_repeats=2000, random_state=1)
    scores = {
        "r2": metrics.r2_score(actual, predicted),
        "mse": metrics.mean_squared_error(actual, predicted),
        "rmse": metrics.root_mean_squared_error(actual, predicted),
        "mae": metrics.mean_absolute_error(actual, predicted),
    }
    return {"scores": scores, "importance": list(drops.importances_mean)}


def silhouettes(inputs, labels):
    values = metrics.silhouette_samples(inputs, labels)
    return {"mean": values.mean(), "first": list(values[:5])}


def tuning(inputs, targets):
    chain = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), PCA(), KNeighborsClassifier())
    grid = {"pca__n_components": [2, 3], "kneighborsclassifier__n_neighbors": [1, 7]}
    chain.set_params(kneighborsclassifier__weights="distance")
    found = GridSearchCV(chain, grid, cv=LeaveOneOut()).fit(inputs, targets).cv_results_
    return [
        {"components": chosen["pca__n_components"], "k": chosen["kneighborsclassifier__n_neighbors"], "mean": mean}
        for chosen, mean in zip(found["params"], found["mean_test_score"])
    ]


def novel():
    """The first 3,000 paragraphs, each labelled by its thousand."""
    text = (DATA / "text" / "war-and-peace.txt").read_text(encoding="utf-8-sig")
    paragraphs = np.array([part.replace("\n", " ") for part in re.split("\n\n+", text)[:3000]], dtype=object)
    labels = np.arange(3000) // 1000
    vectorizers = {
        "counts": CountVectorizer(),
        "tfidf": TfidfVectorizer(),
        "pairs": TfidfVectorizer(ngram_range=(1, 2), min_df=2, max_df=0.3),
        "binary": CountVectorizer(binary=True, lowercase=False, stop_words=["the", "and"]),
        "characters": CountVectorizer(analyzer="char", ngram_range=(2, 3)),
    }
    figures = {}
    for name, vectorizer in vectorizers.items():
        scores = class_scores(make_pipeline(vectorizer, MultinomialNB(alpha=0.5)), paragraphs, labels)
        figures[name] = {
            "words": len(vectorizer.vocabulary_),
            "bag": vectorizer.transform([paragraphs[500]]).sum().item(),
            "scores": {metric: scores[metric] for metric in ("accuracy", "f1", "log_loss")},
        }
    return figures


def main():
    titanic = pd.read_csv(TABLES / "titanic-train.csv")
    wine = pd.read_csv(TABLES / "winequality-red.csv", sep=";")
    iris = pd.read_csv(TABLES / "iris.data", header=None)
    penguins = pd.read_csv(TABLES / "penguins.csv").dropna(subset="body_mass_g")
    cars = pd.read_csv(TABLES / "auto-mpg.data", sep=r"\s+", header=None, na_values="?").iloc[:, :8]
    measurements = penguins[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]].to_numpy()
    wines = wine.iloc[:, :-1].to_numpy(), wine["quality"].to_numpy()
    irises = iris.iloc[:, :4].to_numpy(), iris[4].to_numpy(dtype=object)
    survived = titanic["Survived"].to_numpy()
    names = make_pipeline(CountVectorizer(), MultinomialNB())
    figures = {
        "scikit-learn": sklearn.__version__,
        "classes": {
            "titanic": class_scores(names, titanic["Name"].to_numpy(dtype=object), survived),
            "wine": class_scores(MultinomialNB(), *wines),
            "iris": class_scores(MultinomialNB(), *irises),
        },
        "curves": curves(titanic["Fare"].to_numpy(), survived),
        "regression": regression(cars),
        "silhouettes": {"iris": silhouettes(*irises), "wine": silhouettes(*wines)},
        "tuning": tuning(measurements, penguins["species"].to_numpy(dtype=object)),
        "novel": novel(),
    }
    Path(__file__).with_suffix(".json").write_text(json.dumps(figures, indent=1) + "\n")


main()
