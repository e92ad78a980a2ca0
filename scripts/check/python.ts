// Runs the example of docs/guides/from-python.md, and then its function on ids of other types.
// Needs pandas and pyarrow in $PYTHON. Usage: tsx scripts/check/python.ts
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CLI, PYTHON, run, scratchFolder } from "../lib/run.ts";

const page = readFileSync(new URL("../../docs/guides/from-python.md", import.meta.url), "utf8");
const [, example, printed] = /```python\n(.*?)```\s+```text\n(.*?)```/s.exec(page) as string[];
/** Two triangles, so that each row can be told by its nearest neighbours. */
const OTHER_IDS = `
for ids in (
    np.array([2**63 - 1 - i for i in range(6)], dtype="int64"),
    pd.array(["007", "7", "7.0", "NA", "a b", ""], dtype="string"),
    pd.date_range("2020-01-01", periods=6),
    pd.Categorical(list("fedcba")),
):
    vectors = embed(pd.DataFrame({"source": ids, "target": ids[[1, 2, 0, 4, 5, 3]]}), "--seed", "1")
    assert vectors.index.dtype == ids.dtype, vectors.index.dtype
    rows = vectors.loc[list(ids)].to_numpy()
    assert ((rows @ rows.T).argsort()[:, -3:] // 3 == np.arange(6)[:, None] // 3).all()
`;

const folder = scratchFolder();
writeFileSync(join(folder, "nodevec"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, { mode: 0o755 });
const env = { PATH: folder + delimiter + process.env.PATH };
assert.equal(run(PYTHON, ["-c", example + OTHER_IDS], { env }).stdout, printed);
console.log("ok   a DataFrame goes in, and comes back with its ids' type");
