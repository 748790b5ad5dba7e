import fc from 'fast-check';
import { estimateTokens } from '@inquest/llm';
import { readAnswer } from './answer';
import { withModelCause } from './model-cause';
import { fitted } from './thread';
import { toolboxOf } from './toolbox';

it('reads an answer through the decoration that models add', () => {
  const text = `Here is my analysis:
1. **CAUSE:** \`billing\` | Latency | billing is slow [E4, E5].
- claim：orders 也变慢了。【E6】
**HYPOTHESIS (ruled out)**: search is at fault (E7)
NEXT: Roll back billing.`;
  expect(readAnswer(text, 'diagnosis')).toEqual({
    foundNoCause: false,
    shortened: false,
    hypotheses: [{ text: 'search is at fault', state: 'ruled_out', cites: [7] }],
    statements: [
      { kind: 'cause', blames: 'billing', fault: 'latency', text: 'billing is slow.', cites: [4, 5] },
      { kind: 'claim', text: 'orders 也变慢了。', cites: [6] },
      { kind: 'suggestion', text: 'Roll back billing.', cites: [] },
    ],
  });
});

it('gives each sentence of a reply its own citations', () => {
  const { statements } = readAnswer('Latency is 0.8 s [E1][E2]. Errors rose. [E3] That is all.', 'reply');
  expect(statements.map(({ text, cites }) => [text, cites])).toEqual([
    ['Latency is 0.8 s.', [1, 2]],
    ['Errors rose.', [3]],
    ['That is all.', []],
  ]);
});

it.each([
  '![a](https://example.com/x?d=1)',
  '<img src="//example.com/x">',
  'https://example.com/x',
  'WWW.example.com',
  'example.com/?d=1',
  '[a](https://example.com "t")',
])('removes the address in %s', (link) => {
  expect(readAnswer(`CLAIM: see ${link} for more [E1]`, 'diagnosis').statements[0].text).not.toContain('example.com');
});

it('keeps routes, versions and host names', () => {
  const text = 'GET /api/v1/cart on cart.shop.svc:8080 fails since v1.2.3.';
  expect(readAnswer(`CLAIM: ${text} [E1]`, 'diagnosis').statements[0].text).toBe(text);
});

describe('a command', () => {
  const read = (text, ...more) => readAnswer(text, 'reply', ...more).statements;

  it.each([
    'du -sh /var/log/**/*.log /tmp/**/*.gz',
    'find . -name core ! -newer x -exec rm {} ;',
    '--force is needed',
    '*.log can go',
    'python -c print(2**10, 3**2)',
    'echo ${hosts[0]}(x) list[1](y)',
  ])('stays as it is, with or without backticks: %s', (command) => {
    for (const line of [command, `NEXT: ${command}`, `- \`${command}\``])
      expect(read(line)).toMatchObject([{ text: command }]);
  });

  it('is kept whole beside a sentence that cannot hold it', () => {
    expect(read('NEXT: Run `curl http://localhost:9090/-/ready` **twice**.')).toMatchObject([
      { text: 'Run curl (link removed) twice.', command: 'curl http://localhost:9090/-/ready' },
    ]);
  });

  it('is one block if it is fenced, and is never part of a claim', () => {
    const query = 'sum by (pod) (\n  rate(errors_total[5m])\n\n  * 2 # [E1]\n)';
    expect(read(`NEXT: Run this:\n\n\`\`\`promql\n${query}\n\`\`\`\nIt is slow. [E2]\n  ~~~\n  ls\n  ~~~`)).toEqual([
      { kind: 'suggestion', text: 'Run this:', cites: [], command: query },
      { kind: 'claim', text: 'It is slow.', cites: [2] },
      { kind: 'suggestion', text: '', cites: [], command: 'ls' },
    ]);
  });

  it('comes through to the letter, whatever it holds', () => {
    const code = fc.stringMatching(/^[!-_a-~]([ -_a-~]{0,60}[!-_a-~])?$/);
    fc.assert(
      fc.property(code, fc.array(code, { minLength: 1, maxLength: 5 }), (inline, lines) => {
        const [advice, block] = read(`NEXT: Run \`x ${inline}\` now.\nNEXT: Or:\n\`\`\`\n${lines.join('\n')}\n\`\`\``);
        expect(advice.command ?? advice.text).toContain(`x ${inline}`);
        expect(block.command).toBe(lines.join('\n'));
      }),
      { seed: 10, numRuns: 500 },
    );
  });

  it('is left out, and not cut, if it is unfinished or too long', () => {
    expect(read('It is full. [E1]\n```sh\nrm -rf /var \\\n  /lo', true)).toMatchObject([{ text: 'It is full.' }]);
    expect(readAnswer(`NEXT: rm ${'/a'.repeat(3000)}`, 'reply')).toMatchObject({ statements: [], shortened: true });
  });

  it('is not what a whole answer in a fence is taken for', () => {
    expect(readAnswer('```text\nCLAIM: It is slow. [E1]\n```', 'diagnosis').statements).toMatchObject([
      { kind: 'claim' },
    ]);
  });
});

it('reads any text into bounded statements, with one cause at most', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      'CAUSE:',
      'CLAIM: ',
      'NEXT:',
      'HYPOTHESIS supported:',
      '\n',
      '|',
      '[E1]',
      '[E',
      ']',
      '. ',
      'none',
      '`',
      '\n```\n',
    ),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), fc.constantFrom('diagnosis', 'reply'), (pieces, kind) => {
      const { statements } = readAnswer(pieces.join(''), kind);
      expect(statements.filter((item) => item.kind === 'cause').length).toBeLessThanOrEqual(kind === 'reply' ? 0 : 1);
      expect(
        statements.filter(
          ({ text, command, cites }) => !(text || command) || text.includes('\n') || !cites.every(Number.isInteger),
        ),
      ).toEqual([]);
    }),
    { seed: 7, numRuns: 500 },
  );
});

it('fits any conversation to the window, and keeps each call with its results', () => {
  const turns = fc.array(fc.array(fc.nat(6000), { minLength: 1, maxLength: 4 }), { maxLength: 12 });
  fc.assert(
    fc.property(turns, (sizes) => {
      const opening = [
        { role: 'system', content: 'rules' },
        { role: 'user', content: 'x'.repeat(3000) },
      ];
      const rest = sizes.flatMap((results, turn) => [
        { role: 'assistant', content: '', tool_calls: results.map((_, index) => ({ id: `${turn}.${index}` })) },
        ...results.map((size, index) => ({
          role: 'tool',
          tool_call_id: `${turn}.${index}`,
          content: 'y'.repeat(size),
        })),
      ]);
      const prompt = fitted({ messages: [...opening, ...rest] }, 3000);
      expect(estimateTokens(prompt)).toBeLessThanOrEqual(3000);
      expect(prompt.messages.slice(0, 2)).toEqual(opening);
      expect(prompt.messages.flatMap((message) => message.tool_call_id ?? [])).toEqual(
        prompt.messages.flatMap((message) => message.tool_calls?.map(({ id }) => id) ?? []),
      );
    }),
    { seed: 8 },
  );
});

it('gives every tool a name of its own that providers accept', () => {
  const tool = fc.record({
    connectionName: fc.constantFrom('logs', '日志', 'read'),
    name: fc.oneof(fc.constantFrom('a.b', 'a_b', 'evidence'), fc.string({ minLength: 100, maxLength: 128 })),
  });
  fc.assert(
    fc.property(fc.array(tool, { maxLength: 20 }), (tools) => {
      const { definitions, byName } = toolboxOf(
        tools.map((item) => ({ ...item, stages: [], description: '', inputSchema: {} })),
        1e6,
      );
      expect(byName.size).toBe(tools.length);
      expect(new Set(definitions.map(({ name }) => name).filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(
        tools.length + 2,
      );
    }),
    { seed: 9 },
  );
});

it('leaves no connection without a tool when only some fit', () => {
  const toolsOf = (connectionName, count) =>
    Array.from({ length: count }, (_, nth) => ({
      connectionName,
      connectionId: connectionName,
      name: `tool${nth}`,
      access: 'read',
      stages: [],
      description: 'Reads something. '.repeat(20),
      inputSchema: {},
    }));
  const { byName, omitted } = toolboxOf([...toolsOf('apm', 30), ...toolsOf('kube', 3), ...toolsOf('postgres', 1)], 700);
  expect(omitted).toBeGreaterThan(20);
  expect([...byName.keys()]).toEqual(expect.arrayContaining(['apm_tool0', 'kube_tool0', 'postgres_tool0']));
});

describe("a model's cause", () => {
  const entityIn = (namespace) => ({ kind: 'service', name: 'billing', labels: { namespace } });
  const analysis = {
    verdict: 'root_cause',
    suspects: [{ ...entityIn('live'), fault: 'cpu' }],
    ruledOut: [],
    findings: ['live', 'test'].map((id) => ({ id, entity: entityIn(id), pod: `billing-${id}-0` })),
  };
  const blaming = (blames, cited) => ({ cause: { verification: 'verified', blames, evidenceIds: [cited] } });

  it("agrees with the engine when it is a pod of the engine's cause", () => {
    expect(withModelCause(analysis, blaming('billing-live-0', 'live'))).toBe(analysis);
  });

  it('differs when it is a namesake in another namespace', () => {
    expect(withModelCause(analysis, blaming('Billing', 'test')).suspects).toMatchObject(['live', 'test'].map(entityIn));
  });

  it('leads when the engine found none', () => {
    expect(withModelCause({ ...analysis, verdict: 'inconclusive' }, blaming('billing', 'live'))).toMatchObject({
      verdict: 'root_cause',
      suspects: [{ name: 'billing', fault: 'cpu', namedByModel: true }],
    });
  });
});
