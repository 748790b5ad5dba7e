import { formatValue } from '@inquest/analysis/units';
import type { Unit } from '@inquest/contracts';
import uPlot from 'uplot';
import { required } from '../required';

export interface ChartMark {
  time: number;
  label: string;
  colour: 'red' | 'violet';
}

export interface ChartSpec {
  unit: Unit;
  /** Milliseconds since the epoch. */
  times: number[];
  series: { label: string; values: (number | null)[] }[];
  /** Each time is the start of a day in UTC, and is drawn as a bar. */
  daily?: boolean;
  normalBand?: { low: number; high: number };
  threshold?: number;
  /** Where labels would collide, the earlier in this list is written. */
  marks?: ChartMark[];
  /** Charts with the same key share one cursor. */
  syncKey?: string;
}

/** Wide enough for the longest label, at about 7 px a character. uPlot asks once before it has any. */
const axisWidth = (labels: string[] | null): number =>
  Math.max(62, ...(labels ?? []).map((label) => 18 + 7 * label.length));

interface Viewer {
  locale: string;
  utc: boolean;
  onCursor: (index: number | null) => void;
}

const SERIES_COLOURS = ['teal', 'blue', 'orange', 'violet', 'red', 'gray'];
const DAY_MS = 86_400_000;
const BINARY_STEPS = Array.from({ length: 56 }, (_, power) => 2 ** power);
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

const variable = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name);
const tone = (name: string): string => variable(`--mantine-color-${name}-text`);

export function chartOptions(
  spec: ChartSpec,
  { locale, utc, onCursor }: Viewer,
): Omit<uPlot.Options, 'width' | 'height'> {
  const axis = {
    stroke: variable('--mantine-color-dimmed'),
    // uPlot scales a font to the screen's pixel ratio only if its size is a whole number.
    font: `11px ${variable('--mantine-font-family')}`,
    ticks: { show: false },
    gap: 4,
  };
  const timeLabels = (ticks: number[], step: number): string[] => {
    const clock = { hour: '2-digit', minute: '2-digit', second: step < 60_000 ? '2-digit' : undefined } as const;
    const fields = spec.daily || step >= DAY_MS ? ({ month: 'short', day: 'numeric' } as const) : clock;
    const format = new Intl.DateTimeFormat(locale, { ...fields, hourCycle: 'h23', timeZone: utc ? 'UTC' : undefined });
    return ticks.map((tick) => format.format(tick));
  };
  const guides = [0, spec.normalBand?.high ?? 0, spec.threshold ?? 0];
  return {
    ms: 1,
    padding: [16, 24, 0, 0],
    legend: { show: false },
    ...(utc && { tzDate: (time: number) => uPlot.tzDate(new Date(time), 'Etc/UTC') }),
    cursor: { y: false, ...(spec.syncKey && { sync: { key: spec.syncKey } }) },
    scales: {
      y: { range: (_, min, max) => [Math.min(min, ...guides), Math.max(max, ...guides) * 1.08 || 1] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        gap: 7,
        space: 72,
        ...(spec.daily && { incrs: [1, 2, 3, 7, 14, 30].map((days) => days * DAY_MS) }),
        grid: { show: false },
        values: (_, ticks, _axis, _space, step) => timeLabels(ticks, step),
      },
      {
        ...axis,
        size: (_, labels) => axisWidth(labels),
        space: 21,
        grid: { stroke: variable('--line'), width: 1 },
        ...(spec.unit.startsWith('bytes') && { incrs: BINARY_STEPS }),
        ...(spec.daily && spec.unit === 'count' && { incrs: WHOLE_STEPS }),
        values: (_, ticks) => ticks.map((tick) => (tick === 0 ? '0' : formatValue(tick, spec.unit))),
      },
    ],
    series: [
      {},
      ...spec.series.map(({ label }, index): uPlot.Series => {
        const stroke = tone(required(SERIES_COLOURS[index % SERIES_COLOURS.length], 'a colour'));
        if (!spec.daily) return { label, stroke, width: 1.5, points: { size: 3, fill: stroke } };
        return {
          label,
          stroke,
          width: 0,
          fill: stroke,
          paths: uPlot.paths.bars?.({ size: [0.7, 36] }),
          points: { show: false },
        };
      }),
    ],
    hooks: {
      drawAxes: [(plot) => drawGuides(plot, spec)],
      setCursor: [(plot) => onCursor(plot.cursor.idx ?? null)],
    },
  };
}

function drawGuides(plot: uPlot, { normalBand, threshold, marks = [] }: ChartSpec): void {
  const { ctx, bbox } = plot;
  const scale = uPlot.pxRatio;
  const right = bbox.left + bbox.width;
  const bottom = bbox.top + bbox.height;
  const y = (value: number): number => Math.min(bottom, Math.max(bbox.top, plot.valToPos(value, 'y', true)));
  const dashes = (colour: string, x1: number, y1: number, x2: number, y2: number): void => {
    ctx.strokeStyle = ctx.fillStyle = tone(colour);
    ctx.stroke(new Path2D(`M${x1} ${y1}L${x2} ${y2}`));
  };
  ctx.save();
  if (normalBand) {
    ctx.fillStyle = `${tone('green')}2b`;
    const height = Math.max(3 * scale, y(normalBand.low) - y(normalBand.high));
    ctx.fillRect(bbox.left, Math.min(y(normalBand.high), bottom - height), bbox.width, height);
  }
  ctx.lineWidth = scale;
  ctx.setLineDash([4 * scale, 3 * scale]);
  if (threshold !== undefined) dashes('orange', bbox.left, y(threshold), right, y(threshold));
  ctx.font = `${10 * scale}px ${variable('--mantine-font-family')}`;
  ctx.textBaseline = 'bottom';
  ctx.textAlign = 'left';
  const written: [from: number, to: number][] = [];
  for (const { time, label, colour } of marks) {
    const x = plot.valToPos(time, 'x', true);
    if (x < bbox.left || x > right) continue;
    dashes(colour, x, bbox.top - 10 * scale, x, bottom);
    // A change comes just before the onset that it caused, so their labels face away from each other.
    const { width } = ctx.measureText(label);
    const sides = [x - width - 3 * scale, x + 3 * scale];
    const start = (colour === 'violet' ? sides : sides.toReversed()).find(
      (left) =>
        left >= 0 &&
        left + width <= ctx.canvas.width &&
        written.every(([from, to]) => left > to || left + width < from),
    );
    if (start === undefined) continue;
    written.push([start, start + width]);
    ctx.fillText(label, start, bbox.top - 2 * scale);
  }
  ctx.restore();
}
