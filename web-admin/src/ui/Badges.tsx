import type { DiagnosticSummary, Labels } from '@inquest/contracts';
import { Badge, Loader } from '@mantine/core';
import type { ReactNode } from 'react';
import { defineText } from '../i18n';
import classes from './Labels.module.css';

const useText = defineText({
  en: {
    queued: 'Queued',
    running: 'Diagnosing',
    awaiting_approval: 'Needs approval',
    failed: 'Failed',
    cancelled: 'Cancelled',
    succeeded: 'Finished',
    root_cause: 'Cause found',
    inconclusive: 'Inconclusive',
    corrected: 'Corrected',
    partial: 'partial',
  },
  zh: {
    queued: '排队中',
    running: '诊断中',
    awaiting_approval: '等待审批',
    failed: '失败',
    cancelled: '已取消',
    succeeded: '已完成',
    root_cause: '已找到原因',
    inconclusive: '证据不足',
    corrected: '已更正',
    partial: '数据不全',
  },
});
export { useText as useOutcomeText };

const OUTCOME_COLOURS = {
  queued: 'gray',
  running: 'blue',
  awaiting_approval: 'violet',
  failed: 'red',
  cancelled: 'gray',
  succeeded: 'teal',
  root_cause: 'teal',
  inconclusive: 'yellow',
  corrected: 'violet',
};

type Outcome = Pick<DiagnosticSummary, 'status'> &
  Partial<Pick<DiagnosticSummary, 'verdict' | 'partial'>> & { correctedCause?: string | null };

/** Where a diagnosis stands: its status, its verdict once it has succeeded, or that a person has corrected it. */
export function OutcomeBadge({ status, verdict, partial, correctedCause }: Outcome): ReactNode {
  const t = useText();
  const outcome = correctedCause ? 'corrected' : (status === 'succeeded' && verdict) || status;
  return (
    <Badge
      color={OUTCOME_COLOURS[outcome]}
      miw="max-content"
      leftSection={status === 'running' && <Loader size={9} color="currentColor" />}
    >
      {t[outcome]}
      {partial && status === 'succeeded' && ` · ${t.partial}`}
    </Badge>
  );
}

export function SeverityBadge({ severity }: { severity: string | null | undefined }): ReactNode {
  if (!severity) return null;
  const grave = /^(crit|page|fatal|emerg|error|high|p[01]|sev-?[01])/i.test(severity);
  return (
    <Badge color={grave ? 'red' : /^(warn|medium|p2|sev-?2)/i.test(severity) ? 'orange' : 'gray'} miw="max-content">
      {severity}
    </Badge>
  );
}

/** With `onPick`, each label is a button that gives its `name=value`. A page has hundreds, so they are plain elements. */
export function LabelList({ labels, onPick }: { labels: Labels; onPick?: (pair: string) => void }): ReactNode {
  if (Object.keys(labels).length === 0) return null;
  return (
    <div className={classes.labels}>
      {Object.entries(labels).map(([name, value]) => {
        const pair = `${name}=${value}`;
        const text = { title: pair, children: pair };
        // Unquoted, such a value would read as an operator or as a second matcher.
        const filter = /^[~"'\s]|[=,]|!~|\s$/.test(value) ? `${name}=${JSON.stringify(value)}` : pair;
        return onPick ? (
          <button key={name} {...text} type="button" onClick={() => onPick(filter)} />
        ) : (
          <span key={name} {...text} />
        );
      })}
    </div>
  );
}
