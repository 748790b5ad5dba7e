// Every Node process of a test run loads this first. Most live for seconds, and never earn back the CPU time that V8
// spends on optimising their code. For Prisma's WebAssembly alone, that is a third of a start.
const { setFlagsFromString } = require('node:v8');

setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
// A function must run about nine times as long as usual before it is optimised. Later versions lack this flag.
if (process.version.startsWith('v20.')) setFlagsFromString('--interrupt-budget=600000');
