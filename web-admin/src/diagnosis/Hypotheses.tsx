import { isWorthShowing, sentenceOf } from '@inquest/analysis/fault-names';
import type { Diagnostic } from '@inquest/contracts';
import { Group, Stack, Text } from '@mantine/core';
import { memo, type ReactNode } from 'react';
import { useLanguage } from '../i18n';
import { Section } from '../ui';
import { Claims, claimsOf, ClaimText, Part, useFirst } from './Claims';
import classes from './Diagnosis.module.css';
import { useText } from './text';
import { Confidence } from './verdict/Confidence';
import { writtenVerdictOf } from './verdict/written';

export const Hypotheses = memo(function Hypotheses({ task }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const language = useLanguage();
  // The card at the top has told the cause and its proof, so it is listed here only to compare it with its rivals.
  const isLeadTold =
    task.verdict === 'root_cause' &&
    task.status !== 'failed' &&
    !task.correction &&
    writtenVerdictOf(task).length === 0;
  const kept = task.suspects.filter(isWorthShowing);
  const [suspects, more] = useFirst(isLeadTold && kept.length === 1 ? [] : kept, 3);
  const ruledOut = [
    ...claimsOf(task.report, 'ruled_out').filter(({ verification }) => verification !== 'computed'),
    ...(task.analysis?.ruledOut ?? []).map(({ name, reason: { [language]: reason }, findingIds }) => ({
      text: reason.includes(name) ? reason : `${name}: ${reason}`,
      evidenceIds: findingIds,
    })),
  ];
  const notes = task.hypotheses.map(({ text, state, evidenceIds }) => ({
    text: `${t.noteStates[state]} · ${text}`,
    evidenceIds,
  }));
  if (suspects.length + ruledOut.length + notes.length === 0) return null;
  return (
    <Section title={t.hypotheses}>
      <Stack gap="md">
        {suspects.length > 0 && (
          <Part title={t.kept}>
            <ul className={classes.rows}>
              {suspects.map((suspect, index) => (
                <li key={index}>
                  <Group justify="space-between" wrap="nowrap" gap="xs">
                    <Text size="sm" fw={620}>
                      {sentenceOf(suspect, language)}
                    </Text>
                    {!suspect.namedByModel && (
                      <Confidence value={suspect.confidence} lead={index === 0 && task.verdict === 'root_cause'} />
                    )}
                  </Group>
                  {!(isLeadTold && index === 0) && (
                    <Text component="div" size="sm" c="dimmed">
                      <ClaimText text={suspect.reason[language]} evidenceIds={suspect.findingIds} />
                    </Text>
                  )}
                </li>
              ))}
            </ul>
            {more}
          </Part>
        )}
        {ruledOut.length > 0 && (
          <Part title={t.ruledOut}>
            <Claims claims={ruledOut} first={4} />
          </Part>
        )}
        {notes.length > 0 && (
          <Part title={t.notes}>
            <Claims claims={notes} />
          </Part>
        )}
      </Stack>
    </Section>
  );
});
