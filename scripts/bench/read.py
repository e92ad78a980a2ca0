"""Prints the seconds that networkx takes to read an edge list, and the number of edges that it finds."""
import sys
import time

import networkx

began = time.perf_counter()
graph = networkx.read_edgelist(sys.argv[1])
print(time.perf_counter() - began, graph.number_of_edges())
