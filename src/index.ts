// The portable entry point: everything that needs no file system.

export type { Progress, RunOptions } from "./compute/worker/run.ts";
export { Embedding, type Model } from "./core/embedding.ts";
export { type Cure, NodevecError, type Place } from "./core/errors.ts";
export type { Collection } from "./core/graph/collection.ts";
export {
  type Edge,
  Graph,
  type GraphInfo,
  type GraphInput,
  type GraphOptions,
  type NodeId,
} from "./core/graph/graph.ts";
export type { Labels } from "./core/graph/labels.ts";
export type { LabelsInput } from "./core/labels-input.ts";
export type { Scored } from "./core/list-options.ts";
export type { NodeValue } from "./core/node-table/columns.ts";
export type { NodeFeaturesInput } from "./core/node-table/inputs.ts";
export { NodeTable } from "./core/node-table.ts";
export { type EmbedOptions, embed, embedWalks } from "./embed/embed.ts";
export { type Estimate, type EstimateOptions, estimate } from "./embed/estimate.ts";
export type { MethodName } from "./embed/methods/registry.ts";
export type { Family } from "./embed/trainer/family.ts";
export type { WalksInput } from "./embed/walks/corpus.ts";
export { comparisonChart } from "./explorer/comparison-chart.ts";
export { type ExploreOptions, explore, type FigureOptions, figure } from "./explorer/explore.ts";
export { type EncodedFile, type EncodeOptions, encodeEmbedding } from "./io/embedding/encode.ts";
export type { EmbeddingFormat } from "./io/embedding/formats.ts";
export { type ParseEmbeddingOptions, parseEmbedding } from "./io/embedding/parse.ts";
export { type ParseGraphOptions, parseGraph } from "./io/graph/parse.ts";
export { type ParseLabelsOptions, parseLabels } from "./io/labels.ts";
export { encodeLinkModel, type ParseLinkModelOptions, parseLinkModel } from "./io/link-model.ts";
export { type ParseNodeFeaturesOptions, parseNodeFeatures } from "./io/node-table/parse.ts";
export { parsePairs } from "./io/pairs.ts";
export { type AnomalyOptions, anomalies } from "./tasks/anomalies/anomalies.ts";
export { type Classification, type ClassifyOptions, classify, type Prediction } from "./tasks/classify/classify.ts";
export { type ClusterOptions, type Clusters, cluster } from "./tasks/cluster/cluster.ts";
export { type Communities, type CommunityOptions, communities } from "./tasks/communities/communities.ts";
export type { Cluster } from "./tasks/compare/compare.ts";
export { type CompareOptions, compare } from "./tasks/compare/compare.ts";
export type { Comparison } from "./tasks/compare/summary.ts";
export { type EdgeFeatureOptions, edgeFeatures } from "./tasks/edge-features/edge-features.ts";
export type { CollectionInput, GraphWithLabels } from "./tasks/embed-graphs/collection-input.ts";
export { type EmbedGraphsOptions, embedGraphs } from "./tasks/embed-graphs/embed-graphs.ts";
export { type EmbedSubgraphsOptions, embedSubgraphs } from "./tasks/embed-graphs/embed-subgraphs.ts";
export {
  type ClusterEvaluation,
  type EvaluateClustersOptions,
  evaluateClusters,
} from "./tasks/evaluate-clusters/evaluate-clusters.ts";
export {
  type EvaluateGraphsOptions,
  evaluateGraphs,
  type GraphEvaluation,
} from "./tasks/evaluate-graphs/evaluate-graphs.ts";
export {
  type EvaluateLinksOptions,
  evaluateLinks,
  type LinkEvaluation,
} from "./tasks/evaluate-links/evaluate-links.ts";
export {
  type EvaluateTopLinksOptions,
  evaluateTopLinks,
  type TopLinkEvaluation,
} from "./tasks/evaluate-links/evaluate-top-links.ts";
export {
  type EvaluateNodesOptions,
  evaluateNodes,
  type NodeEvaluation,
} from "./tasks/evaluate-nodes/evaluate-nodes.ts";
export { type ExtendOptions, extend } from "./tasks/extend/extend.ts";
export { type FitLinksOptions, fitLinks } from "./tasks/links/fit-links.ts";
export type { HeldOutScores } from "./tasks/links/fitted.ts";
export type { Basket, LinkModel, TopOptions } from "./tasks/links/link-model.ts";
export { type LinksOptions, links, type PredictedLinks } from "./tasks/links/links.ts";
export type { Link } from "./tasks/links/questions.ts";
export { type ProjectOptions, project } from "./tasks/project/project.ts";
export { createIndex, type IndexOptions } from "./tasks/similar/create-index.ts";
export type { EmbeddingIndex, IndexQuery, SearchOptions } from "./tasks/similar/embedding-index.ts";
export {
  type Neighbourhood,
  type SimilarOptions,
  similar,
  similarToEach,
} from "./tasks/similar/similar.ts";
export { type WalkOptions, walk } from "./tasks/walk/walk.ts";
