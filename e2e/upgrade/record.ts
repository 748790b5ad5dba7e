// `npm run record-release` fills an instance of this build, and saves what upgrade.test.ts opens from then on.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createClient } from '@inquest/client';
import { SERVICES } from '@inquest/contracts';
import { addMember, eventually, startInquest } from '@inquest/testing';
import { ask, readEverything, type Release } from './answers';
import { addOutages } from './outages';
import { addAlerts, addChat, addDiagnoses, addKnowledge, addPeople, addSettings, push } from './records';
import { diagnoseStates } from './states';
import { ADMIN_KEY, startSurroundings } from './surroundings';

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };
const FOLDER = join(__dirname, 'releases', version);
const SEARCHES = [
  '/v1/alerts?search=shard-777',
  '/v1/diagnostics?search=billing',
  '/v1/keys?all=true',
  '/v1/audit-log?limit=500',
];

it(`records version ${version}`, async () => {
  // What a release stored is never recorded again, so this fails if the folder exists.
  mkdirSync(FOLDER);
  const surroundings = await startSurroundings();
  const inquest = await startInquest({ env: surroundings.env });
  const servers: { stop(): Promise<unknown> }[] = [surroundings, inquest];
  try {
    const { url } = inquest;
    const client = createClient({ url, apiKey: ADMIN_KEY });
    const { key } = await client.createWorkspace({ name: '平台', language: 'zh', keyName: 'Set-up' });
    const chinese = createClient({ url, apiKey: key ?? '' });
    // Alerts are listed for search in blocks of 1,000, once they are a minute old.
    const labels = { alertname: 'ShardLate', service: 'shards', severity: 'info' };
    await push(chinese, ...Array.from({ length: 1000 }, (_, n) => ({ labels: { ...labels, shard: `shard-${n}` } })));

    const member = await addPeople(inquest, client);
    const { webhookId } = await addSettings(client);
    await addKnowledge(client, member);
    await addAlerts(client);
    servers.push(await addChat(inquest, client, surroundings, member));
    const diagnostics = await addDiagnoses(client, surroundings, member);
    servers.push(await diagnoseStates(chinese, surroundings));
    const third = await client.createWorkspace({ name: 'Finance', keyName: 'Set-up' });
    const finance = createClient({ url, apiKey: third.key ?? '' });
    servers.push(await addOutages(inquest, finance, surroundings, await addMember(inquest, 'member', finance)));
    for (const table of ['alert_blocks', 'chunk_vectors'])
      await eventually(async () => (await inquest.sql(`SELECT FROM ${table}`)).length, 180_000);
    const unfinished = 'SELECT FROM outbox WHERE completed_at IS NULL AND failed_at IS NULL';
    await eventually(async () => (await inquest.sql(unfinished)).length === 0, 180_000);

    // While these leases hold back periodic work, no source is polled and no alert goes stale, here or in the test.
    await inquest.kill('SIGTERM');
    await inquest.sql(`INSERT INTO leases SELECT unnest($1::text[]), 'test', '2100-01-01'`, [SERVICES]);
    await inquest.start();
    const apiKeys = { english: ADMIN_KEY, chinese: key ?? '', finance: third.key ?? '', member: member.apiKey };
    const answers = [];
    for (const apiKey of Object.values(apiKeys)) answers.push(...(await readEverything(url, apiKey, SEARCHES)));
    // Reading a case calls the embedding model. So the calls are listed last here, and first in the test.
    const calls = answers.filter(({ path }) => path === '/v1/usage/calls');
    for (const answer of calls) answer.reply = await ask(url, answer);
    const { email, password } = member;
    const release: Release = {
      answers: [...new Set([...calls, ...answers])],
      apiKeys,
      member: { email, password },
      diagnostics,
      webhookId,
    };
    writeFileSync(join(FOLDER, 'answers.json.gz'), gzipSync(JSON.stringify(release), { level: 9 }));
    const snapshot = await client.exportSnapshot({ id: diagnostics.live });
    writeFileSync(join(FOLDER, 'snapshot.zip'), Buffer.from(await snapshot.arrayBuffer()));
    await inquest.kill('SIGTERM');
    expect(await inquest.command(['backup', join(FOLDER, 'backup')])).toMatchObject({ code: 0 });
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}, 900_000);
