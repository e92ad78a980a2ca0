"""Splits a graph as the independent scorer beside the data folder does: JUDGE_FOLDER EDGES OUT_FOLDER SEED."""
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from judge import split_edges

edges, folder, seed = sys.argv[2], Path(sys.argv[3]), int(sys.argv[4])
_, (pairs, truth) = split_edges(edges, folder / "residual.txt", seed)
(folder / "pairs.txt").write_text("".join(f"{u} {v}\n" for u, v in pairs))
print("".join(str(int(value)) for value in truth))
