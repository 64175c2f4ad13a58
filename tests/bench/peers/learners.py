"""scikit-learn's learners.

kmeans: 20 of Lloyd's iterations on the 60,000 Fashion-MNIST images, from 10 random centres.

logistic: on the same images, minimise the mean cross-entropy plus
0.001 / 2 times the sum of squared weights; biases go free. L-BFGS starts from zero,
and stops when no gradient entry exceeds 1e-4. The pixels are centred first, which
moves only the biases and saves most of the iterations.

svm: fit the first 10,000 training images, one class against one, with C = 10,
tolerance 1e-3 and the kernel exp(-gamma |a - b|^2), where gamma is 1 / (784 times
the variance of all their pixels). Then predict the 10,000 test images by votes.
Kernels are matrix products, and timed: LIBSVM's own are several times slower.

pca: the first 50 components of the 60,000 images, centred but not scaled, from
the eigenvectors of their covariance matrix. Only the fit is timed.

mixture: 20 EM rounds of 10 full-covariance components on the 200,000 x 20
synthetic set of inputs.py. The start is equal weights, identity covariances, and
the first 10 rows as means. Two columns are mixtures of two others, so every
round adds 0.001 to each covariance's diagonal. The log-likelihood is a row's mean.

tfidf: from the paragraphs of War and Peace to a fitted logistic regression on their
tf-idf weights, with the default options. The class is the half of the book.
"""

import re
import warnings
from itertools import combinations

import numpy as np
import sklearn
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from inputs import fashion_mnist, reference, synthetic
from timing import best_of, main

SKLEARN = f"scikit-learn {sklearn.__version__}"
PENALTY, SVM_ROWS, COMPONENTS = 1e-3, 10_000, 10


def limited(threads, repeats, job):
    with threadpool_limits(threads):
        return best_of(repeats, job)


def kmeans(threads, repeats):
    x, _ = fashion_mnist("train")
    model = KMeans(10, init="random", n_init=1, max_iter=20, tol=0, algorithm="lloyd", copy_x=False, random_state=0)
    seconds, _ = limited(threads, repeats, lambda: model.fit(x))
    return SKLEARN, seconds, {"inertia": model.inertia_}


def logistic(threads, repeats):
    x, y = fashion_mnist("train")
    model = LogisticRegression(C=1 / (PENALTY * len(x)), tol=1e-4, max_iter=1000)
    seconds, _ = limited(threads, repeats, lambda: model.fit(x - x.mean(0), y))
    loss = log_loss(y, model.predict_proba(x - x.mean(0)))
    return SKLEARN, seconds, {"objective": loss + PENALTY / 2 * np.square(model.coef_).sum()}


def rbf(a, b, gamma):
    kernel = a @ b.T
    kernel *= 2 * gamma
    kernel -= gamma * np.square(a).sum(1)[:, None]
    kernel -= gamma * np.square(b).sum(1)
    return np.exp(kernel, out=kernel)


def vote(model, kernel):
    """Predict from a kernel with a column for each support vector."""
    ends = np.cumsum(model.n_support_)
    spans = map(slice, ends - model.n_support_, ends)
    # sums[i] has a column for each class but i: what class i's vectors add to that contest.
    sums = [kernel[:, span] @ model.dual_coef_[:, span].T.astype(np.float32) for span in spans]
    votes = np.zeros((len(sums), len(kernel)), np.int64)
    for (i, j), bias in zip(combinations(range(len(sums)), 2), model.intercept_):
        first_wins = sums[i][:, j - 1] + sums[j][:, i] + bias > 0
        votes[i] += first_wins
        votes[j] += ~first_wins
    return votes.argmax(0)


def svm(threads, repeats):
    x, y = (part[:SVM_ROWS] for part in fashion_mnist("train"))
    test_x, test_y = fashion_mnist("t10k")
    gamma, model = 1 / (x.shape[1] * float(x.var())), SVC(C=10, kernel="precomputed")
    seconds, _ = limited(threads, repeats, lambda: model.fit(rbf(x, x, gamma), y))
    predicting, guesses = limited(threads, repeats, lambda: vote(model, rbf(test_x, x[model.support_], gamma)))
    quality = {"accuracy": np.mean(guesses == test_y), "predict_seconds": predicting}
    return f"{SKLEARN} with numpy {np.__version__}", seconds, quality


def pca(threads, repeats):
    x, _ = fashion_mnist("train")
    seconds, model = limited(threads, repeats, lambda: PCA(50, svd_solver="covariance_eigh").fit(x))
    return SKLEARN, seconds, {"explained": model.explained_variance_ratio_.sum()}


def mixture(threads, repeats):
    x = synthetic(200_000)[0]
    model = GaussianMixture(
        COMPONENTS,
        max_iter=20,
        tol=0,
        reg_covar=1e-3,
        weights_init=np.full(COMPONENTS, 1 / COMPONENTS, np.float32),  # Float64 would spread to everything.
        means_init=x[:COMPONENTS],
        precisions_init=np.stack([np.eye(x.shape[1], dtype=np.float32)] * COMPONENTS),
    )
    warnings.simplefilter("ignore", ConvergenceWarning)
    seconds, _ = limited(threads, repeats, lambda: model.fit(x))
    return SKLEARN, seconds, {"log_likelihood": model.score(x)}


def tfidf(threads, repeats):
    texts = re.split(r"\n\n+", reference("text/war-and-peace.txt").read_text(encoding="utf-8-sig"))[:-1]
    halves = np.arange(len(texts)) * 2 // len(texts)
    model = make_pipeline(TfidfVectorizer(), LogisticRegression())
    seconds, _ = limited(threads, repeats, lambda: model.fit(texts, halves))
    penalty = np.square(model[-1].coef_).sum() / 2 / len(texts)
    return SKLEARN, seconds, {"objective": log_loss(halves, model.predict_proba(texts)) + penalty}


if __name__ == "__main__":
    main(__doc__, {"kmeans": kmeans, "logistic": logistic, "svm": svm, "pca": pca, "mixture": mixture, "tfidf": tfidf})
