"""What a Python user would run for each task of tasks.ts. Vectors are word2vec binary, the quickest that gensim reads."""
import sys

import numpy as np
from gensim.models import KeyedVectors


def nodes(vectors, label_file, ratios, repeats):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.preprocessing import MultiLabelBinarizer

    with open(label_file) as lines:
        rows = [line.split() for line in lines]
    x = vectors[[row[0] for row in rows]]
    y = MultiLabelBinarizer().fit_transform([row[1:] for row in rows]).astype(bool)
    for ratio in map(float, ratios.split(",")):
        for seed in range(int(repeats)):
            train, test = np.split(np.random.default_rng(seed).permutation(len(y)), [int(ratio * len(y))])
            chances = OneVsRestClassifier(LogisticRegression()).fit(x[train], y[train]).predict_proba(x[test])
            predicted = (-chances).argsort(1).argsort(1) < y[test].sum(1, keepdims=True)
            print([f1_score(y[test], predicted, average=average) for average in ("micro", "macro")])


def similar(vectors, out):
    with open(out, "w") as file:
        for node in vectors.index_to_key:
            file.writelines(f"{node}\t{other}\t{score:.6g}\n" for other, score in vectors.most_similar(node))


def cluster(vectors, k, out):
    from sklearn.cluster import KMeans

    model = KMeans(int(k), random_state=0).fit(vectors.vectors)
    with open(out, "w") as file:
        file.writelines(f"{node}\t{label}\n" for node, label in zip(vectors.index_to_key, model.labels_))
    print(model.inertia_)


globals()[sys.argv[1]](KeyedVectors.load_word2vec_format(sys.argv[2], binary=True), *sys.argv[3:])
