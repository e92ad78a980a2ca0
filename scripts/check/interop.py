"""The Python side of interop.ts. Usage: interop.py FOLDER

Loads the files named ours.* and compares them with the truth, bit for bit; then writes files named theirs-*.
"""
import csv
import json
import os
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from gensim.models import KeyedVectors
from safetensors import safe_open
from safetensors.numpy import save_file

os.chdir(sys.argv[1])
with open("truth.json", encoding="utf-8") as file:
    truth = json.load(file)
WORDS, ANY = truth["words"], truth["any"]
VECTORS = np.fromfile("truth.f32", "<f4").reshape(len(WORDS), -1)


def same(what, ids, vectors, expected):
    assert list(ids) == expected, f"{what}: the ids differ"
    assert np.asarray(vectors, "<f4").tobytes() == VECTORS.tobytes(), f"{what}: the vectors differ"
    print(f"ok   {what}")


def lines(path):
    with open(path, encoding="utf-8") as file:
        return file.read().split("\n")[:-1]


def load_ours():
    for name in ["ours.emb", "ours.emb.gz", "ours.bin"]:
        loaded = KeyedVectors.load_word2vec_format(name, binary=name.endswith(".bin"))
        same(f"gensim loads {name}", loaded.index_to_key, loaded.vectors, WORDS)
    same("NumPy loads ours.npy", lines("ours.ids.txt"), np.load("ours.npy", mmap_mode="r"), WORDS)
    same("NumPy loads ours.projector", lines("ours.projector/metadata.tsv"), np.loadtxt("ours.projector/tensors.tsv"), WORDS)
    table = pq.read_table("ours.parquet")
    assert table.schema.field("vector").type.value_type == pa.float32()
    same("pyarrow loads ours.parquet", table["id"].to_pylist(), table["vector"].to_pylist(), ANY)
    for name, delimiter in [("ours.tsv", "\t"), ("ours.csv", ",")]:
        table = pyarrow.csv.read_csv(name, parse_options=pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True))
        expected = ["'" + id if name == "ours.csv" and id == "=1+1" else id for id in ANY]
        same(f"pyarrow loads {name}", table["id"].to_pylist(), np.column_stack(table.columns[1:]), expected)
    records = [json.loads(line) for line in lines("ours.jsonl")]
    same("json loads ours.jsonl", [row["id"] for row in records], [row["vector"] for row in records], ANY)
    with safe_open("ours.safetensors", "numpy") as file:
        text, offsets = file.get_tensor("ids.bytes").tobytes(), file.get_tensor("ids.offsets")
        ids = [text[start:end].decode() for start, end in zip(offsets, offsets[1:])]
        same("safetensors loads ours.safetensors", ids, file.get_tensor("vectors"), ANY)
        assert json.loads(file.metadata()["options"]) == {"seed": 1}
        assert file.get_tensor("model.context").tobytes() == VECTORS.tobytes()
        save_file({key: file.get_tensor(key) for key in file.keys()}, "theirs-any-resaved.safetensors", file.metadata())


def write_theirs():
    keyed = KeyedVectors(VECTORS.shape[1])
    keyed.add_vectors(WORDS, VECTORS)
    keyed.save_word2vec_format("theirs-words.txt")
    keyed.save_word2vec_format("theirs-words-headerless.txt.gz", write_header=False)
    keyed.save_word2vec_format("theirs-words.w2v", binary=True)
    np.save("theirs-words.npy", VECTORS)
    np.save("theirs-words-columns.npy", np.asfortranarray(VECTORS.astype(">f8")))
    np.savetxt("theirs-words-bare.txt", VECTORS)
    save_file({"embedding.weight": VECTORS, "bias": VECTORS[0]}, "theirs-words.safetensors")
    for stem in ["theirs-words", "theirs-words-columns", "theirs-words-bare"]:
        np.savetxt(f"{stem}.ids.txt", WORDS, fmt="%s", encoding="utf-8")
    fixed = pa.FixedSizeListArray.from_arrays(VECTORS.ravel(), VECTORS.shape[1])
    pq.write_table(pa.table({"id": ANY, "vector": fixed}), "theirs-any-fixed.parquet", row_group_size=700)
    pq.write_table(pa.table({"embedding": VECTORS.tolist(), "node": ANY}), "theirs-any-zstd.parquet", compression="zstd")
    wide = pa.table({"name": ANY, **{f"x{index}": column for index, column in enumerate(VECTORS.T)}})
    pq.write_table(wide, "theirs-any-wide.parquet", compression="gzip")
    pyarrow.csv.write_csv(wide, "theirs-any-arrow.csv")
    with open("theirs-words.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([["", *range(VECTORS.shape[1])], *([id, *row] for id, row in zip(WORDS, VECTORS))])
    with open("theirs-any.jsonl", "w", encoding="utf-8") as file:
        file.writelines(json.dumps({"id": id, "embedding": row}) + "\n" for id, row in zip(ANY, VECTORS.tolist()))


load_ours()
write_theirs()
