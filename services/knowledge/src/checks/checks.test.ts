import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { checksOf } from './checks';
import { fillCommand } from './shell';

const LABELS = { namespace: 'shop', pod: 'api-1', node: 'node-a', job: 'api' };
const checks = (language, code, labels = LABELS) => checksOf([`\`\`\`${language}\n${code}\n\`\`\``], labels);
const run = (...args) =>
  checks(...args).map(({ call }) => call && (call.arguments.query ?? [call.tool, call.arguments]));

it('does not show a command as reading every namespace when it read one', () => {
  expect(checks('sh', 'kubectl get pods -A -o wide\nkubectl top pods -A').map(({ text }) => text)).toEqual([
    'kubectl get pods -o wide',
    'kubectl top pods -A',
  ]);
});

describe('queries', () => {
  it.each([
    ['rate(errors_total[5m])', 'rate(errors_total{namespace=~"shop|", pod=~"api-1|"}[5m])'],
    [
      'sum by (pod) (a_total{code="500",}) / b_total{}',
      'sum by (pod) (a_total{code="500",namespace=~"shop|"}) / b_total{namespace=~"shop|"}',
    ],
    ['up{job="postgres"}', 'up{job="postgres"}'],
    [
      'rate(a_total{pod="$POD", namespace="{{ $labels.namespace }}"}[$__rate_interval])',
      'rate(a_total{pod="api-1", namespace="shop"}[5m])',
    ],
    ['a_total{pod="<pod-name>", volume="$VOLUME"}', null],
    ['rate(a_total[5m]', null],
  ])('runs %s as %s', (written, query) => expect(run('promql', written)).toEqual([query]));

  it("always keeps to the alert's cluster, and never to an exporter's own address", () => {
    const labels = {
      cluster: 'eu.1',
      namespace: 'shop',
      job: 'kube-state-metrics',
      service: 'kube-state-metrics',
      instance: '10.0.0.1:80',
    };
    expect(run('promql', 'up{job="db"}\n\n# Or\nreplicas', labels)).toEqual([
      'up{job="db", cluster=~"eu\\\\.1|"}',
      'replicas{cluster=~"eu\\\\.1|", namespace=~"shop|"}',
    ]);
  });

  it('tells PromQL, LogQL and output apart in blocks with no language', () => {
    expect(checks('', 'a_total > 1')[0].call.connectionKind).toBe('prometheus');
    expect(checks('', '{app="api"} |= "error" | pattern `<ip> <pod>`')[0].call).toMatchObject({
      tool: 'query_logs',
      arguments: { query: '{app="api"} |= "error" | pattern `<ip> <pod>`' },
    });
    expect([checks('', 'Running'), checks('text', 'NAME   READY\napi-1  1/1'), checks('yaml', 'a_b: 1')]).toEqual([
      [],
      [],
      [],
    ]);
  });

  it('keeps any label inside its string', () =>
    fc.assert(
      fc.property(fc.string({ minLength: 1, unit: fc.constantFrom(...'a"\\\'`{}$<>|\n ,=') }), (pod) => {
        const [query] = run('promql', 'up{pod="$pod"}', { pod });
        expect(JSON.parse(query.slice('up{pod='.length, -1))).toBe(pod);
      }),
      { seed: 1 },
    ));
});

describe('commands', () => {
  it.each([
    [
      'kubectl -n $NAMESPACE get pods -l app=api -o wide',
      ['get', { resource: 'pods', namespace: 'shop', selector: 'app=api' }],
    ],
    ['oc describe node/<node_name>', ['describe', { resource: 'node', name: 'node-a' }]],
    [
      'kubectl logs ${POD} \\\n  -c app --previous --tail=50 | grep -i error',
      ['logs', { pod: 'api-1', container: 'app', previous: true }],
    ],
    ['kubectl get events -A', ['get', { resource: 'events' }]],
    ['kubectl delete pod $POD', null],
    ['kubectl get secret db -o yaml', null],
    ['kubectl get pods --context other', null],
    ['kubectl get pods; reboot', null],
    ['kubectl get pods | xargs kubectl delete pod', null],
    ['kubectl describe job $JOB_NAME', null],
    ['kubectl logs <other-pod>', null],
  ])('maps %s', (command, call) => expect(run('bash', command)).toEqual([call]));

  it('keeps a loop or a here-document whole, and drops prompts, comments and output', () => {
    const loop = 'for pod in a b; do\n  kubectl logs $pod\ndone';
    const heredoc = 'cat <<EOF\nkubectl get pods\nEOF';
    expect(checks('sh', `# Look\n${loop}\n${heredoc}`)).toEqual(
      [loop, heredoc].map((text) => ({ language: 'shell', text, call: null })),
    );
    expect(checks('console', '$ df -h /data\nFilesystem  Size\n/dev/sda    10G').map(({ text }) => text)).toEqual([
      'df -h /data',
    ]);
  });

  it('hands a real shell any label as one argument', () => {
    const values = fc.sample(fc.string({ minLength: 1, unit: fc.constantFrom(...'ab"\\\'`$(){}[]<>|&;*~!# =') }), {
      seed: 1,
      numRuns: 200,
    });
    const script = values.map((pod) => fillCommand("printf '%s\\n' $POD", { pod })).join('\n');
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\n').slice(0, -1)).toEqual(values);
  });

  it.each(['ssh host ls $POD', 'sh -c "ls $POD"', "echo '<pod>'", 'echo $(ls $POD)'])(
    'leaves the placeholder in %s, where quoting would not hold',
    (command) => expect(fillCommand(command, { pod: 'a; b' })).toBe(command),
  );
});
