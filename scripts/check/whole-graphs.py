"""Prints scikit-learn's 10-fold accuracy, with its default settings, for word2vec text and a TU label file."""
import sys

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.svm import SVC

rows = np.loadtxt(sys.argv[1], skiprows=1)
classes = np.loadtxt(sys.argv[2])[rows[:, 0].astype(int) - 1]
folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0)
for classifier in (LogisticRegression(), SVC()):
    print(cross_val_score(classifier, rows[:, 1:], classes, cv=folds).mean())
