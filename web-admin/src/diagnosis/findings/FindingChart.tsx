import type { Analysis, Finding } from '@inquest/contracts';
import { useMemo, type ReactNode } from 'react';
import { useLanguage } from '../../i18n';
import { required } from '../../required';
import { onDemand } from '../../ui';
import type { ChartMark, ChartSpec } from '../../ui/Chart';
import { useText } from './text';

export const Chart = onDemand(
  async () => ({ default: (await import('../../ui/Chart')).Chart }),
  ({ height }) => <div style={{ height }} aria-busy />,
);

interface FindingChartProps {
  /** One that has a chart. */
  finding: Finding;
  analysis: Analysis | null;
  height: number;
}

export function FindingChart({ finding, analysis, height }: FindingChartProps): ReactNode {
  const t = useText();
  const language = useLanguage();
  const spec = useMemo((): ChartSpec => {
    const { values, ...chart } = required(finding.chart, 'the chart of the finding');
    const onset = finding.since ?? analysis?.onset;
    // Only changes to this service and to the prime suspect are marked, because all of the day's deploys would hide the
    // line.
    const concerned = [finding.entity.name, analysis?.suspects[0]?.name];
    const marks = (analysis?.changes ?? [])
      .filter(({ service }) => concerned.includes(service))
      .map(({ time, kind, service }): ChartMark => ({
        time: Date.parse(time),
        label: service === finding.entity.name ? kind : `${service} ${kind}`,
        colour: 'violet',
      }));
    if (onset) marks.unshift({ time: Date.parse(onset), label: t.onset, colour: 'red' });
    return { ...chart, series: [{ label: finding.signal, values }], marks, syncKey: 'findings' };
  }, [finding, analysis, t]);
  return <Chart label={finding.text[language]} spec={spec} height={height} />;
}
