import fc from 'fast-check';
import { indexTopic } from '../indexing/fields';
import { outline } from '../indexing/outline';
import { topicsOf } from '../indexing/topics';
import { BaseIndex } from './base-index';
import { isAboutCause, symptomsOf } from './cause';
import { Collection } from './collection';
import { questionOf } from './question';
import { rank, shortlist } from './rank';

const PAGES = {
  'mail/README.md': `# Mail\n\n- [MailQueueGrowing](#mailqueuegrowing)\n
## MailQueueGrowing\n\nMessages wait in the outgoing queue faster than they are delivered. See also MailBounceRateHigh.\n
## MailBounceRateHigh\n\nMany messages are returned by the receiving servers. Watch \`smtp_bounces_total\`.`,
  'ledger/README.md': '# Ledger service\n\nIt keeps the balances. Its owners are the payments team.',
  'ledger/overview.md': '# Design\n\nDouble entry.',
  'StatefulSetStuck.md': 'A rollout of a StatefulSet makes no progress.',
  'BackupFailed.md': '# BackupFailed\n\nThe nightly backup failed.',
  'cert.md': '# 证书即将过期\n\n网关的证书将在七天内过期，浏览器会弹出安全警告。',
  'cache.md': '# Cache trouble\n\n| Alert | Do |\n|-|-|\n| `WarmerFellOver` | Start it again |',
};

const documentOf = (name, markdown, version = 1) => ({
  id: name,
  baseId: 'base',
  name,
  type: 'runbook',
  version,
  topics: topicsOf(name, outline(markdown)).map(indexTopic),
});

function indexOf(pages) {
  const index = new BaseIndex();
  for (const [name, markdown] of Object.entries(pages)) index.add(documentOf(name, markdown));
  return index;
}

const ranked = (symptoms, index) => shortlist(rank(questionOf(symptoms), new Collection([index], ['runbook']), 3), 3);
const alert = (alertname, summary = '', more = {}) => ({
  alert: { labels: { alertname, ...more.labels }, annotations: { summary, ...more.annotations } },
});
const link = (url) => alert('BackupFailed', '', { annotations: { runbook_url: url } });

const filler = Object.fromEntries(
  Array.from({ length: 1000 }, (_, n) => {
    const word = [...n.toString(7)].map((digit) => 'bcdfghk'[digit]).join('');
    return [
      `${word}.md`,
      `# Widget${word}ErrorsHigh\n\nThe ${word} widget fails requests. Check its logs and restart it.`,
    ];
  }),
);

describe.each([
  ['a few documents', indexOf(PAGES)],
  ['a thousand', indexOf({ ...PAGES, ...filler })],
])('among %s', (_size, index) => {
  const best = (symptoms) => ranked(symptoms, index).map(({ entry }) => entry.topic.title)[0] ?? null;

  it.each([
    [
      "an alert's section of a long page, not the one that mentions it",
      alert('MailBounceRateHigh'),
      'MailBounceRateHigh',
    ],
    ['a renamed alert by its words', alert('A17', 'The outgoing mail queue is growing.'), 'MailQueueGrowing'],
    [
      'words that are written together on one side only',
      alert('A17', 'The statefulset rollout is not progressing.'),
      'StatefulSetStuck',
    ],
    [
      'the runbook of an alert that has another name here',
      alert('OutboxPilingUp', 'The outgoing mail queue is growing.'),
      'MailQueueGrowing',
    ],
    ['a family of alerts', alert('OrdersBackupFailed', 'The backup of orders failed.'), 'BackupFailed'],
    ['an alert that only a table names', alert('WarmerFellOver'), 'Cache trouble'],
    [
      "the alerting service's own page",
      alert('LedgerApdexViolation', 'The apdex of ledger is below its objective.', { labels: { service: 'ledger' } }),
      'Ledger service',
    ],
    [
      'a Chinese runbook for an English alert',
      alert('A17', 'The gateway certificate is about to expire.'),
      '证书即将过期',
    ],
    ['an English runbook for a Chinese question', { query: '备份失败了怎么办' }, 'BackupFailed'],
    ['Chinese words that are in no glossary', { query: '浏览器安全警告' }, '证书即将过期'],
    ["a metric's name", { query: 'smtp_bounces_total' }, 'MailBounceRateHigh'],
    [
      "the link's page over the alert's name",
      link('https://git.example.com/ops/blob/main/ledger/README.md?plain=1'),
      'Ledger service',
    ],
    ["the link's anchor", link('https://docs.example.com/mail/#mailbounceratehigh'), 'MailBounceRateHigh'],
    [
      "the alert's name when the link is to another folder's page",
      link('https://docs.example.com/kafka/overview'),
      'BackupFailed',
    ],
    ['nothing for a sibling of a known alert', alert('MailRelayUnreachable', 'The mail relay is unreachable.'), null],
    ['nothing for an unknown alert', alert('A17', 'The clock of a host has drifted.'), null],
    ['nothing for an unrelated question', { query: 'how do I order a new laptop' }, null],
  ])('finds %s', (_what, symptoms, title) => expect(best(symptoms)).toBe(title));
});

it('scores the same after any edits as an index built afresh', () => {
  const [names, texts] = [Object.keys(PAGES), Object.values(PAGES)];
  const edit = fc.tuple(fc.constantFrom(...names), fc.option(fc.constantFrom(...texts), { freq: 2 }));
  const scores = (index) =>
    ['mail queue', 'backup failed', '证书'].map((query) =>
      ranked({ query }, index).map(({ entry, score }) => [entry.document.id, score]),
    );
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 30 }), (edits) => {
      const [index, pages] = [new BaseIndex(), new Map()];
      for (const [name, markdown] of edits) {
        if (markdown) index.add(documentOf(name, markdown));
        else index.remove(name);
        pages.set(name, markdown);
        scores(index);
      }
      expect(scores(index)).toEqual(scores(indexOf(Object.fromEntries([...pages].filter(([, markdown]) => markdown)))));
    }),
    { seed: 1, numRuns: 40 },
  );
});

describe('searching by a cause', () => {
  const index = indexOf({
    ...PAGES,
    'HighLatency.md': '# HighLatency\n\nRequests are slow to respond. It may be the database, Postgres, or a release.',
    'locks.md':
      '# Postgres lock contention\n\nQueries wait for a lock that an idle transaction holds. End that session.',
    'lag.md': '# Postgres replication lag\n\nA standby falls behind its primary. Look for a long query on it.',
    'KubeletDown.md': '# KubeletDown\n\nThe kubelet is down, and its pods get no updates.',
    'oom.md': '# OOMKilled\n\nA container was killed because it ran out of memory. Raise its limit.',
    'redis.md': '# Redis 内存达到上限\n\n内存用满后写入会失败，需要扩容或清理大键。',
  });
  it.each([
    ['postgres.blocked', 'blocked by a long transaction', '被长事务阻塞', 'locks.md'],
    ['postgres.replication_lag', 'replication falling behind', '复制延迟', 'lag.md'],
    ['kube-pods.oom_killed', 'killed for lack of memory', '因内存不足被终止', 'oom.md'],
    ['redis.memory', 'at its memory limit', '内存达到上限', 'redis.md'],
    ['postgres.connections', 'running out of connections', '连接即将耗尽', undefined],
    ['mysql.replication_lag', 'replication falling behind', '复制延迟', undefined],
    ['shift.latency', undefined, undefined, undefined],
    ['target.down', 'down', '宕机', undefined],
  ])('gives for %s only a runbook about it', (cause, en, zh, expected) => {
    const suspect = { name: 'orders-store', cause, title: en && { en, zh } };
    const matches = ['en', 'zh'].flatMap((language) => ranked(symptomsOf(suspect, language), index));
    expect(matches.find((match) => isAboutCause(match, suspect))?.entry.document.name).toBe(expected);
  });
});
