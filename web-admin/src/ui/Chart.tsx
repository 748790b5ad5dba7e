import 'uplot/dist/uPlot.min.css';
import { formatValue } from '@inquest/analysis/units';
import type { Unit } from '@inquest/contracts';
import { useComputedColorScheme } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import uPlot from 'uplot';
import { useLocale, useZone } from '../i18n';
import { required } from '../required';
import { chartOptions, type ChartSpec } from './chart-options';
import classes from './Chart.module.css';
import { formatTime } from './time-format';

export type { ChartMark, ChartSpec } from './chart-options';

interface ChartProps {
  /** What a screen reader says. */
  label: string;
  /** Memoise it: a new object draws the chart anew. */
  spec: ChartSpec;
  height?: number;
}

export function Chart({ label, spec, height = 150 }: ChartProps): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState<number | null>(null);
  const scheme = useComputedColorScheme();
  const locale = useLocale();
  const zone = useZone();
  const utc = spec.daily || zone === 'utc';

  useEffect(() => {
    const element = required(holder.current, 'the element of the chart');
    const options = chartOptions(spec, { locale, utc, onCursor: setCursor });
    const data: uPlot.AlignedData = [spec.times, ...spec.series.map(({ values }) => values)];
    let plot: uPlot | undefined;
    const resizing = new ResizeObserver(() => {
      const size = { width: element.clientWidth, height };
      if (plot) plot.setSize(size);
      else if (size.width > 0) plot = new uPlot({ ...options, ...size }, data, element);
    });
    resizing.observe(element);
    return () => {
      resizing.disconnect();
      plot?.destroy();
    };
  }, [spec, height, scheme, locale, utc]);

  const time = cursor === null ? undefined : spec.times[cursor];
  return (
    <div className={classes.chart} role="img" aria-label={label}>
      <div ref={holder} style={{ height }} />
      {time !== undefined && (
        <div className={classes.readout}>
          {formatTime(time, spec.daily ? 'date' : 'dateTime', locale, utc)}
          {spec.series.map(({ label: name, values }, index) => (
            <b key={index}>
              {spec.series.length > 1 && `${name} `}
              {reading(cursor == null ? undefined : values[cursor], spec.unit)}
            </b>
          ))}
        </div>
      )}
    </div>
  );
}

const reading = (value: number | null | undefined, unit: Unit): string =>
  value == null ? '–' : formatValue(value, unit);
