import { formatValue } from '@inquest/analysis/units';
import type { CheckTrial } from '@inquest/contracts';
import { Alert, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLanguage } from '../i18n';
import { Section, useTimeFormat } from '../ui';
import { useText } from './text';

export function Trial({ trial: { from, to, signals, sightings, gaps } }: { trial: CheckTrial }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const time = useTimeFormat();
  const wasRead = signals.some(({ seriesCount }) => seriesCount > 0);
  return (
    <>
      {gaps.map((gap) => (
        <Alert key={gap.en} color="orange" p="sm">
          {gap[language]}
        </Alert>
      ))}
      <Section title={t.read} description={`${time(from)} – ${time(to)}`}>
        <Stack gap="xs">
          {signals.map(({ id, name, unit, seriesCount, levels }) => (
            <div key={id}>
              <Text size="sm" fw={560} c={seriesCount ? undefined : 'orange'}>
                {seriesCount ? t.series(name[language], seriesCount) : t.noSeries(name[language])}
              </Text>
              {levels.map(({ entity, lowest, highest }) => (
                <Text key={entity} size="sm" c="dimmed">
                  {t.levels(entity, formatValue(lowest, unit), formatValue(highest, unit))}
                </Text>
              ))}
            </div>
          ))}
        </Stack>
      </Section>
      {wasRead && (
        <Section title={t.seen} description={sightings.length ? t.seenHint : t.nothingSeen}>
          {sightings.map(({ code, entity, sentence, ...period }, index) => (
            <div key={index}>
              <Text size="sm" fw={560} mt={index ? 'xs' : 0}>
                {[entity.name, code, `${time(period.from)} – ${time(period.to)}`].join(' · ')}
              </Text>
              <Text size="sm">{sentence[language]}</Text>
            </div>
          ))}
        </Section>
      )}
    </>
  );
}
