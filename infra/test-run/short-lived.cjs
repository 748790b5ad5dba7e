// Every Node process that a test starts loads this first. Optimising Prisma's WebAssembly takes a third of the CPU time
// of a start, and a process that lives for seconds never earns that back.
require('node:v8').setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
