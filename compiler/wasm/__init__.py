"""The WebAssembly back end: a rules graph compiled, and run in batches."""
