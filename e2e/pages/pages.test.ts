import { once } from 'node:events';
import { createServer } from 'node:http';
import { analyze } from '@inquest/analysis';
import { readSnapshot } from '@inquest/snapshot';
import { addWorkspace, eventually, Recording, startInquest, startPrometheus } from '@inquest/testing';
import { claimOutOfInodes, crashLoop, dyingNode, podTargets } from './kubernetes';
import { certificates, fillingDisk, targetDown } from './machines';
import { ALERTS, RULES } from './rules';
import { burningBudget, shop } from './services';
import { kafkaLag, mysqlLag, postgresLag } from './stores';

const HOUR = 3600;
/** Every alert fires here: long enough ago that what the server records by itself is outside each diagnosis. */
const ZERO = Math.floor(Date.now() / 1000 / HOUR - 1) * HOUR;
/** Two days earlier, nothing else is going on. */
const EARLIER = -48 * HOUR;
const iso = (second) => new Date((ZERO + second) * 1000).toISOString();
const clock = (second) => `${iso(second).slice(11, 19)} UTC`;

/** Each incident has a cluster of its own, so any leak from one into another shows. */
function history() {
  const recording = new Recording(ZERO, { from: -HOUR, to: 120, interval: 30 });
  crashLoop(recording, 'oom', { reason: 'OOMKilled', exitCode: 137, rolledOut: -1800 });
  crashLoop(recording, 'exit', { reason: 'Error', exitCode: 1, rolledOut: -7 * 86_400 });
  fillingDisk(recording, 'disk');
  claimOutOfInodes(recording, 'inodes');
  for (const what of ['process', 'host', 'job']) targetDown(recording, what, what);
  podTargets(recording, 'pods');
  certificates(recording, 'tls');
  shop(recording, 'tls', { tax: [-300, 120] });
  burningBudget(recording, 'slo');
  for (const cause of ['producer', 'consumer']) kafkaLag(recording, cause, cause);
  postgresLag(recording, 'pg');
  mysqlLag(recording, 'mysql');
  dyingNode(recording, 'node');
  shop(recording, 'east', { stock: [-400, 120] });
  shop(recording, 'west', {});
  const earlier = recording.over({ from: EARLIER - HOUR, to: EARLIER + HOUR });
  shop(earlier, 'east', { tax: [EARLIER - 60, EARLIER + 400], stock: [EARLIER + 2400, EARLIER + HOUR] });
  shop(earlier, 'west', {});
  return recording.openMetrics;
}

let inquest, prometheus, brokenTarget;
const ask = async (path, query) =>
  (await (await fetch(`${prometheus.url}/api/v1/${path}?${new URLSearchParams(query)}`)).json()).data;

beforeAll(async () => {
  brokenTarget = createServer((_request, response) => response.writeHead(503).end()).listen(0, '127.0.0.1');
  await once(brokenTarget, 'listening');
  const target = {
    targets: [`127.0.0.1:${brokenTarget.address().port}`],
    labels: { instance: 'app-2:8080', cluster: 'process' },
  };
  const config = { scrape_configs: [{ job_name: 'api', scrape_interval: '1s', static_configs: [target] }] };
  [inquest, prometheus] = await Promise.all([
    startInquest(),
    startPrometheus({ config, rules: RULES, openMetrics: history() }),
  ]);
  await inquest.client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
}, 180_000);
afterAll(() => Promise.all([inquest?.stop(), prometheus?.stop(), brokenTarget?.close()]));

/** The alerts that this rule really raises in that cluster. */
async function firing(alertname, cluster) {
  const { result } = await ask('query', { query: ALERTS[alertname], time: ZERO });
  const alerts = result
    .filter(({ metric }) => metric.cluster === cluster)
    .map(({ metric: { __name__, ...labels } }) => ({
      labels: { ...labels, alertname, severity: 'critical' },
      startsAt: iso(0),
    }));
  expect(alerts).not.toHaveLength(0);
  return alerts;
}

async function finished({ id }, client = inquest.client) {
  await client.waitForDiagnostic(id);
  const diagnostic = await client.getDiagnostic({ id });
  if (process.env.TEST_LOGS) process.stderr.write(`${diagnostic.report.markdown}\n\n`);
  expect(diagnostic).toMatchObject({
    status: 'succeeded',
    partial: false,
    verdict: 'root_cause',
  });
  expect(diagnostic.analysis.gaps.filter(({ en }) => !/scrape's last error|Whether the host/.test(en))).toEqual([]);
  expect(diagnostic.suspects.filter(({ name }) => /exporter|kube-state-metrics|kubelet/.test(name))).toEqual([]);
  const said = diagnostic.report.sections.flatMap(({ claims }) => claims.map(({ text }) => text)).join('\n');
  expect(said).not.toMatch(/NaN|undefined|Infinity/);
  const archive = await client.exportSnapshot({ id });
  const offline = analyze(
    await readSnapshot([{ name: 'export.zip', bytes: new Uint8Array(await archive.arrayBuffer()) }]),
  );
  expect(offline.suspects[0].reason).toEqual(diagnostic.suspects[0].reason);
  return { ...diagnostic, cause: diagnostic.suspects[0], said };
}

async function diagnose(alertname, cluster) {
  const [alert] = await firing(alertname, cluster);
  return finished(await inquest.client.startDiagnostic({ alert }));
}

describe('a pod crash-looping', () => {
  it('names the workload, the OOM kill, memory against its limit and the rollout before it', async () => {
    const { cause, said } = await diagnose('KubePodCrashLooping', 'oom');
    expect(cause).toMatchObject({ kind: 'service', name: 'payments', fault: 'memory', labels: { namespace: 'shop' } });
    expect(said).toContain(`Container app of Deployment payments has restarted 6 times since ${clock(-1500)}`);
    expect(said).toContain('killed for lack of memory (OOMKilled, exit code 137)');
    expect(said).toContain(
      'peaked at 505 MiB, 98.6% of its limit of 512 MiB. Before the rollout the peak was 200 MiB.',
    );
    expect(said).toContain(
      `rolled out at ${clock(-1800)} (ReplicaSet payments-7c9d6b5f4d; payments:1.4 → payments:1.5)`,
    );
    expect(cause.advice.map(({ command }) => command)).toContain('kubectl -n shop rollout undo deployment/payments');
  });

  it("knows another team's rule by its metric, and blames neither memory nor an old rollout", async () => {
    const { cause, said } = await diagnose('TeamRule17', 'exit');
    expect(cause).toMatchObject({ name: 'payments', fault: 'down' });
    expect(said).toContain('It was not OOM-killed: it last ended with Error, exit code 1.');
    expect(said).not.toContain('rolled out');
  });

  it('reads the expression from the link of an alert whose rule is elsewhere', async () => {
    const [{ labels, startsAt }] = await firing('TeamRule17', 'oom');
    const generatorURL = `/graph?${new URLSearchParams({ 'g0.expr': ALERTS.TeamRule17, 'g0.tab': '1' })}`;
    const alert = { labels: { ...labels, alertname: 'Unheard' }, startsAt, context: { generatorURL } };
    const { cause, said } = await finished(await inquest.client.startDiagnostic({ alert }));
    expect(cause).toMatchObject({ name: 'payments', fault: 'memory' });
    expect(said).toMatch(/increase\(kube_pod_container_status_restarts_total\[15m\]\) has been above 2 since/);
  });
});

describe('a disk filling up', () => {
  it('names the volume, the rate, when it will be full and when the rate changed', async () => {
    const { cause, said, analysis } = await diagnose('NodeFilesystemSpaceFillingUp', 'disk');
    expect(cause).toMatchObject({ kind: 'volume', name: 'db-1:/data', fault: 'capacity' });
    expect(said).toMatch(/filling at (5|4\.99|5\.01) GiB\/h, and at that rate will be full in 11\d min/);
    expect(said).toMatch(/The rate changed at .*, from 10\d MiB\/h to/);
    expect(Math.abs(Date.parse(analysis.onset) - Date.parse(iso(-3 * HOUR)))).toBeLessThan(5 * 60_000);
    expect(said).toMatch(
      /node_filesystem_size_bytes \* 100 has been below 15% since .*mountpoint=\/data.* It is now 9\.8\d%, and falling\./,
    );
  });

  it('sees a claim run out of inodes while it has space, and says who mounts it', async () => {
    const { cause, said } = await diagnose('KubePersistentVolumeInodesFillingUp', 'inodes');
    expect(cause).toMatchObject({ kind: 'volume', name: 'data-mail-0' });
    expect(said).toMatch(/filling at 3,600 inodes\/h.* It is mounted by mail \(mail-0\)/);
    expect(said).not.toContain('The rate changed');
  });
});

describe('a target down', () => {
  it("says that it is one instance, with the scrape's last error, on a host that is alive", async () => {
    await eventually(async () => (await ask('targets')).activeTargets[0]?.health === 'down');
    const { cause, said } = await diagnose('TargetDown', 'process');
    expect(cause).toMatchObject({ kind: 'service', name: 'api', fault: 'down' });
    expect(said).toMatch(/1 of the 3 instances of api is down, since .*: app-2:8080\./);
    expect(said).toContain('The last scrape failed with: server returned HTTP status 503');
    expect(said).toContain('The host is alive: node-exporter on app-2 still answers.');
  }, 60_000);

  it("asks Kubernetes whether a pod's node is alive", async () => {
    const { cause, said } = await diagnose('TargetDown', 'pods');
    expect(said).toMatch(/1 of the 2 instances of search is down.* The node is alive: node-1 is Ready\./);
    expect(said).toContain("The scrape's last error was not obtained.");
    expect(cause.reason.en).not.toContain('not obtained');
  });

  it('tells a target that discovery has lost from one that does not answer', async () => {
    const { cause, said } = await diagnose('MailGone', 'pods');
    expect(cause).toMatchObject({ name: 'mail', fault: 'down' });
    expect(said).toContain('Service discovery finds no target of mail.');
  });

  it('says when it is every instance', async () => {
    expect((await diagnose('InstanceDown', 'job')).said).toContain('All 3 instances of api are down');
  });

  it('names the host when everything on it is down', async () => {
    const { cause, analysis } = await diagnose('InstanceDown', 'host');
    expect(cause).toMatchObject({ kind: 'host', name: 'app-2' });
    expect(analysis.ruledOut.map(({ name }) => name)).toEqual(['api']);
  });
});

it('says which certificate expires and when, and does not hunt for anomalies', async () => {
  const { id, suspects, said, analysis } = await diagnose('ProbeCertificateExpiry', 'tls');
  expect(suspects).toMatchObject([{ kind: 'certificate', name: 'https://shop.example.com', fault: 'expiry' }]);
  expect(said).toContain(`expires on ${iso(5 * 86_400).slice(0, 10)} ${iso(120).slice(11, 16)} UTC, in 5 d.`);
  expect(analysis.findings.map(({ kind }) => kind)).toEqual(['alert', 'state']);
  expect(JSON.stringify(await inquest.client.getEvidenceChain({ id }))).not.toContain('http_server');
});

it('finds the route, status and dependency behind a burning error budget, through its recording rules', async () => {
  const labels = { alertname: 'ErrorBudgetBurn', cluster: 'slo', service: 'checkout', slo: 'checkout-availability' };
  const { cause, said } = await finished(await inquest.client.startDiagnostic({ alert: { labels, startsAt: iso(0) } }));
  expect(cause).toMatchObject({ kind: 'service', name: 'bank', fault: 'errors' });
  expect(said).toMatch(
    /slo:sli_error:ratio_rate5m has been above 1\.44% since .* expanded, that is .*rate\(http_requests_total/,
  );
  expect(said).toMatch(/As a result, [\d.]+% of the requests to \/pay on checkout fail with status 502/);
  expect(said).toMatch(/(39|40)[.\d]*% of the calls from checkout to its dependency bank fail, against 0\.1%/);
});

describe('lag', () => {
  it('finds that more is written to every partition', async () => {
    const { cause, said } = await diagnose('KafkaConsumerLag', 'producer');
    expect(cause).toMatchObject({ kind: 'queue', name: 'orders', fault: 'lag' });
    expect(said).toMatch(
      /billing is [\d,]+ messages behind on orders, in all 4 partitions.* More is being written, and the consumers have not slowed/,
    );
  });

  it('finds the one partition from which less is consumed', async () => {
    const { cause, said } = await diagnose('KafkaConsumerLag', 'consumer');
    expect(cause).toMatchObject({ kind: 'queue', name: 'orders', labels: { partition: '2' } });
    expect(said).toMatch(/in partition 2 \(of 4\).* Less is being consumed, and no more is being written/);
  });

  it('finds the replica that applies less', async () => {
    const { cause, said, analysis } = await diagnose('PostgresReplicationLag', 'pg');
    expect(cause).toMatchObject({ kind: 'database', name: 'pg-2', fault: 'lag' });
    expect(said).toMatch(/The replica pg-2 is 22 min behind.* Not behind: pg-1\. Less is being applied/);
    expect(analysis.edges).toContainEqual({ from: 'pg-2', to: 'pg-0', relation: 'replicates' });
  });

  it('finds that the primary writes more than a replica can apply', async () => {
    const { cause, said } = await diagnose('MysqlReplicationLag', 'mysql');
    expect(cause).toMatchObject({ kind: 'database', name: 'my-1' });
    expect(said).toMatch(
      /More is being written than it can apply\. Writing on the primary rose from 1 MiB\/s to (5|4\.9\d) MiB/,
    );
  });
});

it("names the node behind forty alerts, and not its pods, though a pod's alert leads", async () => {
  const [alert, ...others] = await firing('KubePodNotReady', 'node');
  const ofNode = (await firing('KubeNodeNotReady', 'node')).filter(({ labels }) => labels.node === 'node-2');
  const incident = { incidentId: 'forty', idempotencyKey: 'forty', agentId: null, priority: 'critical' };
  const started = await inquest.call('startIncidentDiagnostic', {
    ...incident,
    alert,
    relatedAlerts: [...others, ...ofNode],
  });
  const { suspects, said, analysis } = await finished(started);
  expect(suspects).toMatchObject([{ kind: 'node', name: 'node-2', fault: 'down' }]);
  expect(said).toContain('40 of the 40 alerts are about this node or what ran on it.');
  expect(analysis.ruledOut.map(({ name }) => name).sort()).toEqual(['cart', 'mail', 'search']);
});

it('speaks only of the cluster that is broken, when one name is in two', async () => {
  const alert = (await firing('SlowRequests', 'east')).find(({ labels }) => labels.service === 'checkout');
  const { cause, analysis, said } = await finished(await inquest.client.startDiagnostic({ alert }));
  expect(cause).toMatchObject({ name: 'stock', labels: { cluster: 'east' }, path: ['stock', 'checkout'] });
  expect(JSON.stringify(analysis)).not.toContain('west');
  expect(said).toMatch(/The p\d+ of http_server_request_duration_seconds has been above 500 ms since/);
});

it('answers "checkout was slow at ..." from that service in that window, and not from later trouble', async () => {
  const query = `checkout was slow at ${iso(EARLIER).slice(0, 10)} ${iso(EARLIER).slice(11, 16)}`;
  const { cause, analysis } = await finished(await inquest.client.startDiagnostic({ query, timeZone: 'UTC' }));
  expect(cause).toMatchObject({
    name: 'tax',
    fault: 'latency',
    labels: { cluster: 'east' },
    path: ['tax', 'checkout'],
  });
  expect(Math.abs(Date.parse(analysis.onset) - Date.parse(iso(EARLIER)))).toBeLessThan(3 * 60_000);
});

it('reports a state in Chinese', async () => {
  const { operator } = await addWorkspace(inquest, 'zh');
  await operator.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
  const [alert] = await firing('KubePodCrashLooping', 'oom');
  const { said } = await finished(await operator.startDiagnostic({ alert }), operator);
  expect(said).toContain('它因内存不足被终止（OOMKilled，退出码 137）。内存峰值为 505 MiB');
});
