"""Trees, by scikit-learn and LightGBM. LightGBM cuts each column into about 255 bins, and that is timed.

fashion is one fully grown entropy tree on Fashion-MNIST, and single one unregularised tree on 200,000 synthetic rows.
forest has 100 trees, on 50,000 rows. boost lowers the logistic loss on 200,000 rows by 100 trees of depth at most 6,
with Newton steps at a rate of 0.1. A leaf's value has an L2 penalty of 1, and a leaf needs a summed Hessian of 1.
"""

import lightgbm
import numpy as np
import sklearn
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from inputs import fashion_mnist, synthetic
from timing import best_of, main

SKLEARN, LIGHTGBM = f"scikit-learn {sklearn.__version__}", f"lightgbm {lightgbm.__version__}"


def measure(peer, model, data, repeats):
    x, y, test_x, test_y = data
    seconds, _ = best_of(repeats, lambda: model.fit(x, y))
    return peer, seconds, {"accuracy": np.mean(model.predict(test_x) == test_y)}


def fashion(threads, repeats):
    model = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return measure(SKLEARN, model, fashion_mnist("train") + fashion_mnist("t10k"), repeats)


def single(threads, repeats):
    model = lightgbm.LGBMClassifier(
        n_estimators=1,
        learning_rate=1,
        num_leaves=16_384,
        min_child_samples=1,
        min_split_gain=1e-3,  # Otherwise rounding noise keeps splitting pure leaves.
        force_col_wise=True,
        n_jobs=threads,
        verbose=-1,
    )
    return measure(LIGHTGBM, model, synthetic(200_000), repeats)


def forest(threads, repeats):
    return measure(SKLEARN, RandomForestClassifier(100, n_jobs=threads, random_state=0), synthetic(50_000), repeats)


def boost(threads, repeats):
    model = lightgbm.LGBMClassifier(
        n_estimators=100,
        max_depth=6,
        num_leaves=64,
        learning_rate=0.1,
        reg_lambda=1,
        min_child_weight=1,
        min_child_samples=1,
        force_row_wise=True,
        n_jobs=threads,
        verbose=-1,
    )
    return measure(LIGHTGBM, model, synthetic(200_000), repeats)


if __name__ == "__main__":
    main(__doc__, {"fashion": fashion, "single": single, "forest": forest, "boost": boost})
