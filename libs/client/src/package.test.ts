import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, run, serveLocally } from '@inquest/testing';

it('packs into a package that runs without Zod and is typed, outside the checkout', async () => {
  const project = mkdtempSync(join(tmpdir(), 'inquest-client-user-'));
  const server = await serveLocally(({ url }, response) => response.end(JSON.stringify({ id: url })));
  const install = (name) => symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name));
  const node = (...args) => run(process.execPath, args, { cwd: project });
  try {
    const tarball = (await node(join(ROOT, 'infra/build/pack-client.mjs'))).trim();
    const unpacked = join(project, 'node_modules/@inquest/client');
    mkdirSync(unpacked, { recursive: true });
    await run('tar', ['-xzf', tarball, '-C', unpacked, '--strip-components=1']);
    install('eventsource-parser');

    const use = `createClient({ url: '${server.url}' }).getAgent({ id: 'a' }).then(({ id }) => console.log(id));`;
    writeFileSync(join(project, 'a.mjs'), `import { createClient } from '@inquest/client'; ${use}`);
    writeFileSync(join(project, 'a.cjs'), `const { createClient } = require('@inquest/client'); ${use}`);
    for (const file of ['a.mjs', 'a.cjs']) expect((await node(file)).trim()).toBe('/v1/agents/a');

    install('zod');
    const typed = `import { createClient } from '@inquest/client';
      const client = createClient({ url: '' });
      const calls: number = (await client.getAgent({ id: 'a' })).maxToolCalls;
      // @ts-expect-error
      const name: number = (await client.getAgent({ id: 'a' })).name;
      // @ts-expect-error
      await client.createAgent({});`;
    writeFileSync(join(project, 'b.mts'), typed);
    await node(
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--noEmit',
      '--strict',
      '--skipLibCheck',
      '--module',
      'nodenext',
      'b.mts',
    );
  } finally {
    await server.stop();
    rmSync(project, { recursive: true });
  }
});
