import { startGitHub, startGitLab, startInquest, startLoki, subjectAt, toolStep } from '@inquest/testing';

const MINUTE = 60_000;
const now = Date.now();
const ago = (minutes) => now - minutes * MINUTE;
const shaOf = (index) => String(index).repeat(40);
const TITLES = ['Start', 'Add refunds', 'Drop the index\n\nIt seemed unused.', 'Raise the *limit*', 'Not yet out'];
const production = (commit, createdAt, startedAt, failed) => ({
  sha: shaOf(commit),
  environment: 'production',
  createdAt,
  startedAt,
  failed,
});

/** The last good deployment is followed by over a page of later ones that never began. */
const repository = {
  path: 'acme/shop',
  token: 'planted-token-1234',
  commits: TITLES.map((message, index) => ({ sha: shaOf(index), message, author: 'dev', time: ago(9000 - index) })),
  deployments: [
    production(0, ago(5000), ago(5000)),
    production(1, ago(4000), ago(4000)),
    production(2, ago(3000), ago(3000), true),
    production(3, ago(2000), ago(6.2)),
    { ...production(4, ago(7), ago(7)), environment: 'staging' },
    production(4, ago(3)),
    ...Array.from({ length: 110 }, () => production(4, now + 60 * MINUTE)),
  ],
};
const errors = Array.from({ length: 200 }, (_, index) => ({
  time: ago(6) + index * 1500,
  labels: { app: 'cart' },
  line: 'ERROR the basket has no total',
}));

let inquest;
const servers = {};
beforeAll(async () => {
  [inquest, servers.github, servers.gitlab, servers.loki] = await Promise.all([
    startInquest(),
    startGitHub(repository),
    startGitLab(repository),
    startLoki('shop', errors),
  ]);
  await inquest.client.createConnection({
    name: 'Logs',
    kind: 'loki',
    url: servers.loki.url,
    settings: { tenant: 'shop' },
  });
}, 120_000);
afterAll(() => Promise.all([inquest, ...Object.values(servers)].map((each) => each.stop())));

describe.each(['github', 'gitlab'])('%s', (kind) => {
  const fieldsOf = (settings, bearerToken = repository.token) => ({
    kind,
    url: servers[kind].url,
    credentials: { bearerToken },
    settings: { repositories: 'acme/shop=cart', ...settings },
  });
  const connect = async (name, settings) =>
    (
      await inquest.client.createConnection({
        name: `${kind} ${name}`,
        ...fieldsOf(settings),
        serves: { source: `${kind} ${name}` },
      })
    ).id;

  it('gives a blamed release the commits since the last good one, with links', async () => {
    await connect('blamed');
    const labels = { alertname: 'HighErrorRate', service: 'cart', source: `${kind} blamed` };
    const started = await inquest.client.startDiagnostic({
      alert: { labels, annotations: {}, startsAt: new Date(ago(4)).toISOString() },
    });
    const { id, suspects } = await inquest.client.waitForDiagnostic(started.id);
    expect(suspects[0]).toMatchObject({ name: 'cart', fault: 'release' });
    const { analysis, report } = await inquest.client.getDiagnostic({ id });
    expect(analysis.changes).toMatchObject([
      { time: new Date(ago(6.2)).toISOString(), service: 'cart', description: 'acme/shop 1111111 → 3333333 (main)' },
    ]);
    expect(report.markdown).toMatch(/compare\/1{40}\.\.\.3{40}[^]*"Raise the \\\*limit\\\*"[^]*"Drop the index"/);
    expect(report.markdown).not.toMatch(/Add refunds|Not yet out|seemed unused/);
    const evidence = await inquest.sql('SELECT link FROM evidence WHERE diagnostic_id = $1', [id]);
    expect(evidence.map(({ link }) => link)).toContainEqual(expect.stringMatching(/\/commit\/2{40}$/));
  });

  it('reads the other repositories when one is missing, and tells that from no deployment', async () => {
    const survey = async (name, settings) =>
      inquest.call('callTool', toolStep(await connect(name, settings), 'survey_deployments', {}, subjectAt(now)));
    const { excerpt } = await survey('partly', { repositories: 'acme/gone, acme/shop' });
    expect(excerpt).toMatch(/acme\/gone was not found[^]* shop: acme\/shop/);
    expect((await survey('missing', { repositories: 'acme/gone' })).status).toBe('failed');
    expect((await survey('quiet', { environment: 'canary' })).status).toBe('empty');
  });

  it('looks further back for a model that asks', async () => {
    const step = toolStep(await connect('earlier'), 'earlier_deployments', { days: 3 }, subjectAt(now));
    const { excerpt } = await inquest.call('callTool', step);
    expect(excerpt).toContain('0000000 → 1111111');
  });

  it('names what is wrong with a connection', async () => {
    const test = async (...given) => (await inquest.client.testConnectionDraft(fieldsOf(...given))).message;
    expect(await test({})).toContain('deployments and commits can be read');
    expect(await test({ environment: 'prod' })).toContain('no deployment of acme/shop to prod');
    expect(await test({}, 'wrong-token')).toContain('401');
    for (const repositories of ['shop', 'acme/..', 'acme/shop?x=1', '']) {
      await expect(connect('bad', { repositories })).rejects.toThrow('must be a list such as');
    }
  });
});
