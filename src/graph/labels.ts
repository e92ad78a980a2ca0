/** The labels of each id. An id with an empty list was listed bare, without a label. */
export type Labels = Map<string, string[]>;
