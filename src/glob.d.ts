interface ImportMeta {
  /** The bundler expands this into one lazy import for each matching file. */
  glob<Module>(pattern: string): Record<string, () => Promise<Module>>;
}
