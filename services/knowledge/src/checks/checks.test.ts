import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { chunksOf } from '../indexing/chunks';
import { outline, sectionsIn } from '../indexing/outline';
import { htmlToMarkdown } from '../reading/html';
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

describe('code that is no plain fence', () => {
  const QUERY = 'rate(rejected_total{path=~"a\\\\.b|c"}[5m]) > 1';
  const escaped = QUERY.replace('>', '&gt;');
  it.each([
    [
      'a MkDocs admonition',
      `!!! tip "Look first"\n\n    Run this:\n\n    \`\`\`promql\n    ${QUERY}\n    \`\`\`\n\nDone.`,
    ],
    ['a tab in a folded note', `??? note\n    === "Prod"\n        \`\`\`\n        ${QUERY}\n        \`\`\``],
    ['a note in a list', `1. Look:\n\n    !!! note\n        \`\`\`\n        ${QUERY}\n        \`\`\``],
    ["Hugo's highlight", `Run:\n{{< highlight promql "linenos=table" >}}\n${QUERY}\n{{< /highlight >}}\nDone.`],
    ["Hugo's highlight on one line", `{{< highlight promql >}}${QUERY}{{< / highlight >}}`],
    ["Jekyll's highlight", `{% highlight text %}\n${QUERY}\n{% endhighlight %}`],
    ['a <pre> in Markdown', `<pre><code>${escaped}</code></pre>`],
    ["Notion's default language", `\`\`\`jsx\n${QUERY}\n\`\`\``],
    ['a fence that says SQL for its colours', `\`\`\`sql\n${QUERY}\n\`\`\``],
    ["a Markdown table's cell", `| Metric | Query |\n|-|-|\n| \`other_total\` | \`${QUERY.replace('|', '\\|')}\` |`],
    [
      "an HTML table's cell",
      htmlToMarkdown(`<table><tr><th>Step<tr><td>Look<td><div><pre>${escaped}</pre></div><tr><td>Next</table>`),
    ],
    [
      "inline code in an HTML table's cell",
      htmlToMarkdown(`<table><tr><th>Step<tr><td><p><code>${escaped}</code></table>`),
    ],
  ])('runs the query in %s', (_where, markdown) => {
    const chunks = chunksOf(sectionsIn(outline(`# Title\n\n${markdown}`)));
    expect(checksOf(chunks, {}).map(({ call }) => call?.arguments.query)).toEqual([QUERY]);
  });

  it('finds commands under any language, and none in settings or in a program', () => {
    expect(checks('javascript', 'kubectl get pods\nsystemctl restart web').map(({ call }) => Boolean(call))).toEqual([
      true,
      false,
    ]);
    expect([checks('yaml', 'max_size:\n\nscript: |\n  kubectl get pods'), checks('js', 'const a = b(c_d);')]).toEqual([
      [],
      [],
    ]);
  });
});
