"""Times gensim writing and reading word2vec text. Usage: embedding-files.py PATH ROWS DIMENSIONS"""
import json
import sys
import time

import numpy as np
from gensim.models import KeyedVectors

path, rows, dimensions = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
vectors = KeyedVectors(dimensions)
vectors.add_vectors([str(row) for row in range(rows)], np.random.default_rng(1).triangular(-0.5, 0, 0.5, (rows, dimensions)))

began = time.perf_counter()
vectors.save_word2vec_format(path)
written = time.perf_counter()
KeyedVectors.load_word2vec_format(path)
print(json.dumps({"write": written - began, "read": time.perf_counter() - written}))
