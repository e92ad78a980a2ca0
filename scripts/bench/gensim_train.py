"""Trains gensim's skip-gram on a file of walks, saves the vectors, and prints the seconds of training alone."""
import sys
import time

from gensim.models import Word2Vec

walks, out, threads, seed = sys.argv[1:]
model = Word2Vec(vector_size=128, window=10, min_count=0, sg=1, negative=5, workers=int(threads), seed=int(seed))
model.build_vocab(corpus_file=walks)
began = time.perf_counter()
model.train(corpus_file=walks, total_words=model.corpus_total_words, epochs=1)
print(time.perf_counter() - began)
model.wv.save_word2vec_format(out)
