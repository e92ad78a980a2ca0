"""Scores what scikit-learn.ts hands over with scikit-learn and networkx, and prints the figures as a JSON list."""
import json
import sys

import networkx as nx
import numpy as np
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MultiLabelBinarizer

EDGE_FEATURES = {
    "hadamard": lambda u, v: u * v,
    "sum": lambda u, v: u + v,
    "average": lambda u, v: (u + v) / 2,
    "l1": lambda u, v: abs(u - v),
    "l2": lambda u, v: (u - v) ** 2,
    "concatenation": lambda u, v: np.hstack([u, v]),
}


def classifier():
    # At its default tolerance scikit-learn stops short of the minimum, which would blur the comparison.
    return LogisticRegression(tol=1e-7, max_iter=2000)


def nodes(x, labels, splits):
    y = MultiLabelBinarizer().fit_transform(labels).astype(bool)
    for split in splits:
        train, test = split["train"], split["test"]
        margins = np.full((len(test), y.shape[1]), -np.inf)
        for c in np.flatnonzero(y[train].any(0)):
            margins[:, c] = classifier().fit(x[train], y[train, c]).decision_function(x[test])
        predicted = (-margins).argsort(1).argsort(1) < y[test].sum(1, keepdims=True)
        for average in ("micro", "macro"):
            yield metrics.f1_score(y[test], predicted, average=average, zero_division=np.nan)


def links(x, train, test, features):
    for name in features:
        of = lambda pairs: EDGE_FEATURES[name](x[pairs["sources"]], x[pairs["targets"]])
        scores = classifier().fit(of(train), train["truth"]).decision_function(of(test))
        yield metrics.roc_auc_score(test["truth"], scores)
        yield metrics.average_precision_score(test["truth"], scores)


def classify(x, labels):
    known = len(labels)
    return OneVsRestClassifier(classifier()).fit(x[:known], labels).predict_proba(x[known:]).max(1)


def similar(x, top):
    return 1 - NearestNeighbors(n_neighbors=top, metric="cosine").fit(x).kneighbors()[0].ravel()


def anomalies(x, neighbours):
    return np.sort(NearestNeighbors(n_neighbors=neighbours).fit(x).kneighbors()[0].mean(1))[::-1]


def clusters(x, found, labels, edges):
    groups = [np.flatnonzero(np.array(found) == cluster) for cluster in set(found)]
    yield metrics.normalized_mutual_info_score(labels, found)
    yield metrics.adjusted_rand_score(labels, found)
    yield nx.community.modularity(nx.Graph(edges), map(set, groups))


def inertia(x, k):
    yield KMeans(k, n_init=10, random_state=0).fit(x).inertia_


with open(sys.argv[2]) as file:
    given = json.load(file)
vectors = np.fromfile(sys.argv[3], dtype=np.float32).reshape(-1, given.pop("dimensions")).astype(float)
print(json.dumps([float(figure) for figure in globals()[sys.argv[1]](vectors, **given)]))
