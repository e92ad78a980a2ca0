import type { Command, OptionValues } from "commander";
import { counted } from "../../core/words.ts";
import { evaluateLinks, type LinkEvaluation } from "../../tasks/evaluate-links/evaluate-links.ts";
import { evaluateTopLinks, topLinkOptions } from "../../tasks/evaluate-links/evaluate-top-links.ts";
import { linkScoreOptions } from "../../tasks/evaluate-links/scores.ts";
import { embedByCommand } from "../embed-command.ts";
import { addFlags, pickFlags, refuseFlags } from "../flags.ts";
import { addGraphFlags, loadGraph } from "../graph-flags.ts";
import { describe } from "../help.ts";
import { addMethodFlags, pickMethodFlags } from "../method-flags.ts";
import { addPairFlags, loadPairs } from "../pair-flags.ts";
import { addJsonFlag, printReport, showShare, showSummary } from "../report.ts";
import { terminal } from "../terminal.ts";

// --seed comes with the method's flags.
const { seed: _, hide, ...others } = linkScoreOptions;
const about = `${hide.about} (default: ${hide.fallback}; with --top, ${topLinkOptions.hide.fallback})`;
const options = { ...others, hide: { ...hide, about, fallback: undefined } };

function print(json: boolean | undefined, result: LinkEvaluation): void {
  const { method, nodes, directed, hiddenEdges, hiddenShare, scores } = result;
  const hidden = `${counted(hiddenEdges, directed ? "arc" : "edge")} hidden (${showShare(hiddenShare)})`;
  const title = `${method ?? "--command"} on ${counted(nodes, "node")}, ${hidden}, ${counted(scores[0].auc.runs.length, "split")}`;
  printReport(json, result, title, [
    ["feature", "AUC", "average precision", scores[0].direction ? "direction right" : ""],
    ...scores.map(({ feature, auc, averagePrecision, direction }) => [
      feature,
      showSummary(auc),
      showSummary(averagePrecision),
      direction ? showSummary(direction) : "",
    ]),
  ]);
}

const listOptions = {
  top: {
    ...topLinkOptions.top,
    fallback: undefined,
    about: "score the top lists of `links`, of this length, by recall and NDCG",
  },
  sourceType: { ...topLinkOptions.sourceType, about: "with --top, score the lists of this type (default: the first)" },
};
const SPLITS = { test: "given", latest: "the latest of the graph", random: "hidden at random" };

async function evaluateLists(path: string, flags: OptionValues): Promise<void> {
  refuseFlags(
    flags,
    ["feature", "repeats", "regularization", "command"],
    "is for scoring an embedding by AUC, and not top lists. Leave it out.",
  );
  const graph = await loadGraph(path, flags);
  const test = flags.test === undefined ? undefined : await loadPairs(flags.test, graph, flags);
  const result = await evaluateTopLinks(graph, {
    ...pickMethodFlags(flags),
    ...pickFlags(topLinkOptions, flags),
    test,
    ...terminal,
  });
  const { top, sources, links, split } = result;
  const title = `Top ${top} for ${counted(sources, "source")} with ${counted(links, "link")} to find, ${SPLITS[split]}`;
  const rows = Object.entries({ links: result, popularity: result.popularity });
  printReport(flags.json, result, title, [
    ["lists", `recall@${top}`, `NDCG@${top}`],
    ...rows.map(([name, { recall, ndcg }]) => [name, recall.toFixed(4), ndcg.toFixed(4)]),
  ]);
}

export default function linksCommand(command: Command): void {
  describe(command, {
    about:
      "score a method by link prediction on hidden edges: AUC and average precision, or recall and NDCG of top lists",
    example: "edges.txt --top 10",
  }).argument("<graph>");
  addJsonFlag(addFlags(command, { ...options, ...listOptions }));
  command.option("--test <file>", "score top lists on these links, one a line, and hide no edge");
  command.option("--command <line>", "embed with another tool, which reads {graph} and writes word2vec text to {out}");
  addGraphFlags(addMethodFlags(addPairFlags(command)));
  command.action(async (path: string, flags) => {
    if ([flags.top, flags.test, flags.sourceType].some((value) => value !== undefined))
      return evaluateLists(path, flags);
    const embed = flags.command === undefined ? undefined : embedByCommand(flags.command);
    const given = { ...pickMethodFlags(flags), ...pickFlags(options, flags), embed, ...terminal };
    print(flags.json, await evaluateLinks(await loadGraph(path, flags), given));
  });
}
