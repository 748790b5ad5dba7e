import { spawn, type ChildProcess } from 'node:child_process';
import { freePort } from '@inquest/programs';

const PATHS = { sse: 'sse', streamableHttp: 'mcp' };

/** The command that runs server-everything, the protocol's reference server. */
export const everythingOver = (transport: 'stdio' | keyof typeof PATHS): { command: string; args: string[] } => ({
  command: process.execPath,
  args: [require.resolve('@modelcontextprotocol/server-everything/dist/index.js'), transport],
});

/** Starts it in a process of its own, and does not wait for it to listen. */
export async function spawnEverything(transport: keyof typeof PATHS): Promise<{ url: string; child: ChildProcess }> {
  const { command, args } = everythingOver(transport);
  const port = await freePort();
  const child = spawn(command, args, { env: { PORT: String(port) }, stdio: 'ignore' });
  return { url: `http://127.0.0.1:${port}/${PATHS[transport]}`, child };
}
