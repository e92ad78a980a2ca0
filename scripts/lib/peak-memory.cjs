// Preloaded into a measured process, to report its peak resident memory as it ends.
process.on("exit", () => process.stderr.write(`peak bytes ${process.resourceUsage().maxRSS * 1024}\n`));
