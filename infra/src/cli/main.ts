#!/usr/bin/env node
import { run } from './serve';

run(process.argv.slice(3)).then(process.exit, (error: Error) => {
  console.error(error.message);
  process.exit(1);
});
