"""HOPE and NetMF with SciPy's sparse solvers. Prints the seconds that the factorisation took.

    python matrix-methods.py hope|hope-directed|netmf EDGES
"""
import sys
import time

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh, svds

DIMENSIONS, DECAY, WINDOW, RANK = 128, 0.9, 10, 256
# The tolerance of nodevec's own solver.
TOLERANCE = 0.01


def adjacency(path, directed):
    ids, ends = np.unique(np.loadtxt(path, dtype=str, usecols=(0, 1)), return_inverse=True)
    ones = np.ones(ends.size // 2, dtype=np.float32)
    arcs = sparse.csr_matrix((ones, ends.reshape(-1, 2).T), shape=(len(ids), len(ids)))
    return arcs if directed else arcs.maximum(arcs.T)


def hope(a):
    """The shortcut for a symmetric matrix. At this decay, nearly all leading Katz values come from positive ones."""
    values, vectors = eigsh(a, DIMENSIONS // 2, which="LA", tol=TOLERANCE)
    scaled = DECAY * values / values.max()
    return vectors * np.sqrt(np.abs(scaled / (1 - scaled)))


def hope_directed(a):
    a = a * (DECAY / svds(a, 1, return_singular_vectors=False)[0])

    def series(matrix):
        def times(x):
            term = total = matrix @ x
            least = 1e-4 * np.linalg.norm(term)
            while np.linalg.norm(term) > least:
                term = matrix @ term
                total = total + term
            return total

        return times

    katz = LinearOperator(a.shape, series(a), series(a.T.tocsr()), dtype=a.dtype)
    left, values, right = svds(katz, DIMENSIONS // 2, tol=TOLERANCE**0.5)
    return np.hstack([left * np.sqrt(values), right.T * np.sqrt(values)])


def netmf(a):
    """The paper's algorithm for large windows, which forms the whole matrix."""
    scale = sparse.diags(np.asarray(a.sum(1)).ravel() ** -0.5)
    values, vectors = eigsh(scale @ a @ scale, RANK, which="LA", tol=TOLERANCE)
    filtered = np.maximum(0, sum(values**power for power in range(1, WINDOW + 1)) / WINDOW)
    half = (scale @ vectors) * np.sqrt(filtered * a.sum())
    values, vectors = eigsh(np.log(np.maximum(half @ half.T, 1)), DIMENSIONS, tol=TOLERANCE)
    return vectors * np.sqrt(np.abs(values))


method, path = sys.argv[1:]
graph = adjacency(path, method == "hope-directed")
began = time.perf_counter()
{"hope": hope, "hope-directed": hope_directed, "netmf": netmf}[method](graph)
print(time.perf_counter() - began)
