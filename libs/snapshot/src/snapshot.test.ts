import { gzipSync } from 'node:zlib';
import { analyze } from '@inquest/analysis';
import { simulateIncident } from '@inquest/testing';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { readForAnalysis, readSnapshot } from './read';
import { writeSnapshot } from './write';

const file = (name: string, content: unknown) => ({
  name,
  bytes: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
});
const matrix = (...result: unknown[]) => ({ status: 'success', data: { resultType: 'matrix', result } });
const UP = { metric: { __name__: 'up', service: 'a' }, values: [[1700000000.5, '1']] };
const request = (span: object) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
const SPAN = {
  traceId: 't',
  spanId: 's',
  startTimeUnixNano: '1700000000000000000',
  endTimeUnixNano: '1700000000002500000',
};
const manifest = (question: object, page?: object) =>
  file('manifest.json', {
    version: 1,
    noticedAt: 1700000000000,
    ...question,
    inputs: [{ page: page && { labels: {}, terms: [], situations: {}, ...page } }],
  });
const FREE = { name: 'free', labels: {}, times: [1700000000000], values: [1] };
const withTerm = (term: object) =>
  manifest({}, { terms: [{ expression: 'free', operator: '<', threshold: 2, series: [FREE], ...term }] });
const unpack = (zip: Uint8Array) => Object.entries(unzipSync(zip)).map(([name, bytes]) => ({ name, bytes }));

describe('an exported snapshot', () => {
  const scenario = { seed: 1, services: 5, before: 180, after: 60, distractions: true };
  const { input } = simulateIncident({ ...scenario, fault: 'errors', signals: ['metrics', 'spans', 'logs', 'calls'] });
  const { logs, ...others } = input.telemetry[0]!;
  input.telemetry = [others, { logs, truncated: ['logs'] }];
  const zip = writeSnapshot(input);

  it('gives the same ranking, packed or unpacked', async () => {
    const ranking = ({ suspects, gaps } = analyze(input)) => [
      suspects.map(({ name, confidence }) => [name, confidence]),
      gaps,
    ];
    expect(ranking(analyze(await readSnapshot([{ name: 'a.zip', bytes: zip }])))).toEqual(ranking());
    expect(ranking(analyze(await readSnapshot(unpack(zip))))).toEqual(ranking());
  });

  it('gives the same analysis when its spans are read straight into a table, from several inputs', async () => {
    const { spans } = others;
    const telemetry = [{ ...others, spans: spans!.slice(0, 900) }, { spans: spans!.slice(600) }, { logs }];
    const files = [{ name: 'a.zip', bytes: writeSnapshot({ ...input, telemetry }) }];
    const analysis = analyze(await readForAnalysis(files));
    expect(analysis.findings.map(({ kind }) => kind)).toContain('trace');
    expect(analysis).toEqual(analyze(await readSnapshot(files)));
  });

  it('is refused if a file that its manifest lists is missing', async () => {
    const files = unpack(zip).filter(({ name }) => !name.startsWith('logs'));
    await expect(readSnapshot(files)).rejects.toThrow(/manifest.json: it lists \d+ logs but the snapshot has 0/);
  });

  it("keeps what the catalogue's reads add", async () => {
    const series = { ...FREE, technology: 'postgres', signal: 'connections' };
    const reads = [{ metric: 'pg_up', labels: { job: 'db' } }];
    const page = { labels: {}, reads, terms: [{ expression: 'pg_up', series: [series] }], situations: {} };
    const written = { ...input, telemetry: [{ metrics: [series], unread: ['redis'], page }] };
    expect(await readSnapshot([{ name: 'a.zip', bytes: writeSnapshot(written) }])).toEqual(written);
  });

  it('keeps any series and any text', async () => {
    const series = fc.record({
      name: fc.string(),
      labels: fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.string({ unit: 'grapheme' }), { noNullPrototype: true }),
      query: fc.string(),
      times: fc.constant([1700000000001, 1700000015999]),
      values: fc.tuple(fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }), fc.integer()),
    });
    const log = fc.record({
      time: fc.constant(1700000000000.25),
      service: fc.string(),
      message: fc.string({ unit: 'binary' }),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.record({ metrics: fc.array(series), logs: fc.array(log) })), async (telemetry) => {
        const written = { ...input, telemetry };
        expect(await readSnapshot([{ name: 'a.zip', bytes: writeSnapshot(written) }])).toEqual(written);
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});

it('reads a file the same with a BOM, CRLF, blank lines, gzip, capitals or a folder in a zip', async () => {
  const plain = file('traces.jsonl', `${request(SPAN)}\n`);
  const expected = await readSnapshot([plain]);
  expect(expected.telemetry[0]!.spans).toMatchObject([{ start: 1700000000000, duration: 2.5 }]);
  for (const variant of [
    file('Traces.JSONL', `\uFEFF${request(SPAN)}\r\n\r\n`),
    { name: 'traces.jsonl.gz', bytes: gzipSync(plain.bytes) },
    { name: 'x.zip', bytes: zipSync({ 'incident/traces.jsonl': plain.bytes }) },
  ]) {
    expect(await readSnapshot([variant])).toEqual(expected);
  }
});

it.each([
  [3, 2, 18],
  ['3', '2', '18'],
  ['SPAN_KIND_CLIENT', 'STATUS_CODE_ERROR', 'SEVERITY_NUMBER_ERROR2'],
])('reads the kind %j, the status %j and the severity %j', async (kind, code, severityNumber) => {
  const attributes = [{ key: 'server.address', value: { stringValue: 'stock' } }];
  const logRecords = [{ timeUnixNano: SPAN.startTimeUnixNano, severityNumber }];
  const { telemetry } = await readSnapshot([
    file('traces.jsonl', request({ ...SPAN, kind, status: { code }, attributes })),
    file('logs.jsonl', { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }),
  ]);
  expect(telemetry).toMatchObject([
    { spans: [{ kind: 'client', error: true, peer: 'stock' }], logs: [{ level: 'ERROR' }] },
  ]);
});

it('says that a file was empty', async () => {
  const input = await readSnapshot([file('metrics.json', matrix(UP)), file('logs.jsonl', '')]);
  expect(analyze(input).gaps).toMatchObject([{ en: "The snapshot's logs.jsonl holds no data." }]);
});

it('drops NaN, sorts samples and keeps odd labels', async () => {
  const labels = { odd: '"values":[[1,"2"]]}{\\' };
  const values = [
    [3, '1e3'],
    [2, 'NaN'],
    [1, '-0.5'],
    [4, '+Inf'],
  ];
  const text = `\uFEFF${JSON.stringify(matrix(UP, { metric: labels, values }), null, 2)}\r\n`;
  expect((await readSnapshot([file('metrics.json', text)])).telemetry[0]!.metrics).toEqual([
    { name: 'up', labels: { service: 'a' }, times: [1700000000500], values: [1] },
    { name: '', labels, times: [1000, 3000], values: [-0.5, 1000] },
  ]);
});

it.each([
  [file('notes.txt', 'hello'), /No snapshot here/],
  [file('traces.jsonl', `${request(SPAN)}\n{"resourceSpans": [`), /^traces.jsonl: line 2: not valid JSON/],
  [
    file('traces.jsonl', request({ ...SPAN, startTimeUnixNano: '1700000000000' })),
    /line 1: resourceSpans\[0\].scopeSpans\[0\].spans\[0\].startTimeUnixNano must be in nanoseconds/,
  ],
  [file('logs.jsonl', request(SPAN)), /^logs.jsonl: line 1: resourceLogs must be a list/],
  [file('metrics.json', matrix(UP, { ...UP, values: [[1, '1,5']] })), /^metrics.json: series 2: .* "1,5"/],
  [file('metrics.json', matrix({ ...UP, values: [[1700000000000, '1']] })), /in seconds/],
  [
    file('changes.json', [{ time: '2026-01-01 10:00', service: 'a' }]),
    /^changes.json: entry 1: time must be a time with a zone/,
  ],
  [file('traces.jsonl', request({ ...SPAN, status: { code: 'broken' } })), /line 1: .*status.code must be .* "broken"/],
  [manifest({}, { labels: undefined }), /^manifest.json: inputs\[0\].page.labels must be/],
  [
    manifest({ noticedAt: 1700000000 }),
    /^manifest.json: noticedAt must be .* milliseconds since 1970, but is 1700000000$/,
  ],
  [manifest({ until: 1700000000000000 }), /^manifest.json: until must be .* milliseconds/],
  [manifest({}, { coveredFrom: '2023-11-14' }), /page.coveredFrom must be .* milliseconds/],
  [
    withTerm({ threshold: '0,9' }),
    /^manifest.json: inputs\[0\].page.terms\[0\].threshold must be a number, but is "0,9"/,
  ],
  [withTerm({ operator: '≤' }), /terms\[0\].operator must be one of/],
  [
    withTerm({ series: [FREE, { ...FREE, times: [1700000000] }] }),
    /terms\[0\].series\[1\].times\[0\] must be .* milliseconds/,
  ],
  [
    withTerm({ threshold: 'size', bounds: [{ ...FREE, values: ['1'] }] }),
    /terms\[0\].bounds\[0\].values\[0\] must be a number/,
  ],
  [
    manifest({}, { situations: { disk: { free: [{ ...FREE, values: [] }] } } }),
    /disk.free\[0\]: it has 1 times but 0 values/,
  ],
  [
    file('logs.jsonl', { resourceLogs: [{ scopeLogs: [{ logRecords: [{ timeUnixNano: '0' }] }] }] }),
    /logRecords\[0\]: it has neither/,
  ],
  [
    file('traces.jsonl', request({ ...SPAN, endTimeUnixNano: undefined })),
    /endTimeUnixNano must be .*, but is missing/,
  ],
  [file('metrics.json', { status: 'error', error: 'too many samples' }), /error from Prometheus: too many samples/],
  [manifest({}, { reads: [{ metric: 1, labels: {} }] }), /page.reads\[0\].metric must be text, but is 1/],
  [file('metrics.json', ''), /^metrics.json: not valid JSON/],
  [file('metrics.json', JSON.stringify(matrix(UP)).slice(0, -2)), /^metrics.json: not valid JSON/],
  [file('metrics.json', `${JSON.stringify(matrix(UP))}\n${JSON.stringify(matrix(UP))}`), /not valid JSON on line 2/],
  [
    file('metrics.json', { data: { resultType: 'vector', result: [{ value: [1, '1'] }] } }),
    /resultType must be "matrix"/,
  ],
  [file('alert.json', { alerts: [] }), /whole webhook/],
  [{ name: 'metrics.json.gz', bytes: gzipSync('{}'.repeat(99)).subarray(0, 20) }, /not a whole gzip file/],
  [file('a.zip', 'PK, but no more'), /^a.zip: not a whole zip/],
])('names the file and the cause of fault %#', async (bad, message) => {
  await expect(readSnapshot([bad])).rejects.toThrow(message);
});

it('takes a range that was asked for with no end in sight', async () => {
  const until = Date.parse('9999-12-31T23:59:59Z');
  expect(await readSnapshot([manifest({ until })])).toMatchObject({ until });
});

it('puts an alert whose start is unknown at the end of the data', async () => {
  const files = [file('alert.json', { startsAt: '0001-01-01T00:00:00Z' }), file('metrics.json', matrix(UP))];
  expect((await readSnapshot(files)).noticedAt).toBe(1700000000500);
});

it('refuses two files for one part', async () => {
  await expect(readSnapshot([file('calls.json', []), file('calls.json.gz', [])])).rejects.toThrow(/both/);
});

it('stops unpacking at the limit', async () => {
  const bytes = Buffer.alloc(3 * 2 ** 20, ' ');
  for (const large of [
    { name: 'logs.jsonl.gz', bytes: gzipSync(bytes) },
    { name: 'a.zip', bytes: zipSync({ 'logs.jsonl': bytes }) },
  ]) {
    await expect(readSnapshot([large], 2 ** 20)).rejects.toThrow(expect.objectContaining({ code: 'TOO_LARGE' }));
  }
});

describe('a large gzipped file', () => {
  const lines = Array.from({ length: 3000 }, (_, id) => request({ ...SPAN, spanId: `${id}`, name: '订'.repeat(300) }));
  const zipped = (text: string, level = 1) => ({ name: 'traces.jsonl.gz', bytes: gzipSync(text, { level }) });

  it('reads like the plain file', async () => {
    const text = lines.join('\r\n');
    expect(await readSnapshot([zipped(text)])).toEqual(await readSnapshot([file('traces.jsonl', text)]));
  });

  it('has its faults placed by line', async () => {
    await expect(readSnapshot([zipped([...lines, '{'].join('\n'))])).rejects.toThrow(/^traces.jsonl.gz: line 3001: /);
  });

  it('is called damaged, not invalid, if a byte has changed', async () => {
    const damaged = zipped(lines.join('\n'), 0);
    damaged.bytes[damaged.bytes.indexOf('{"resourceSpans')] = 0;
    await expect(readSnapshot([damaged])).rejects.toThrow(/^traces.jsonl.gz: not a whole gzip file/);
  });

  it('stops at the limit even if its trailer understates its size', async () => {
    const { name, bytes } = zipped(`${lines.join('\n')}\n`);
    const joined = { name, bytes: Buffer.concat([bytes, bytes]) };
    await expect(readSnapshot([joined], 4 * 2 ** 20)).rejects.toMatchObject({ code: 'TOO_LARGE' });
  });
});
