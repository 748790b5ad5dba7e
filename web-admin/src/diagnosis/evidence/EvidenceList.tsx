import type { Evidence } from '@inquest/contracts';
import { Badge, Group } from '@mantine/core';
import { memo, useState, type ReactNode } from 'react';
import { useLanguage } from '../../i18n';
import { NoMatch, SearchInput, Section } from '../../ui';
import { useFirst } from '../Claims';
import classes from '../Diagnosis.module.css';
import { useLocalTimes } from '../local-times';
import { useText as usePageText } from '../text';
import { Citation } from './Citation';
import { useText } from './text';

export const EvidenceList = memo(function EvidenceList({ evidence }: { evidence: Evidence[] }): ReactNode {
  const t = useText();
  const { statuses } = usePageText();
  const language = useLanguage();
  const localTimes = useLocalTimes();
  const [search, setSearch] = useState('');
  const titleOf = ({ finding, title }: Evidence): string => (finding ? localTimes(finding.text[language]) : title);
  const wanted = search.trim().toLowerCase();
  const matches = evidence.filter(
    (item) =>
      !wanted || [`E${item.number}`, titleOf(item), item.excerpt, item.query].join('\n').toLowerCase().includes(wanted),
  );
  const [shown, more] = useFirst(matches, 8);
  if (evidence.length === 0) return null;
  return (
    <Section title={t.all(evidence.length)} actions={<SearchInput value={search} onChange={setSearch} />}>
      {matches.length === 0 && <NoMatch />}
      <ol className={classes.rows}>
        {shown.map((item) => (
          <li key={item.id}>
            <Group gap={8} wrap="nowrap" align="baseline">
              <span style={{ flex: '0 0 42px' }}>
                <Citation evidenceId={item.id}>{`E${item.number}`}</Citation>
              </span>
              <span style={{ flex: 1 }}>{titleOf(item)}</span>
              <Badge flex="none" color={{ ok: 'gray', empty: 'yellow', failed: 'red' }[item.status]}>
                {item.status === 'ok' ? t.kinds[item.kind] : statuses[item.status]}
              </Badge>
            </Group>
          </li>
        ))}
      </ol>
      {more}
    </Section>
  );
});
