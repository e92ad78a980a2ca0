/** The methods that hand the trainer a sampler of their own. */
export const sampledMethods = {};
