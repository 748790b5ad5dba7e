import { useCallback, useSyncExternalStore, type ReactNode } from 'react';
import { setZone, useLocale, useZone } from '../i18n';
import { useCommonText } from './text';
import { formatAgo, formatTime, type TimeStyle } from './time-format';

/** Formats in the viewer's language and chosen zone. */
export function useTimeFormat(): (value: string | number, style?: TimeStyle) => string {
  const locale = useLocale();
  const zone = useZone();
  return useCallback((value, style = 'dateTime') => formatTime(value, style, locale, zone === 'utc'), [locale, zone]);
}

const TICK_MS = 30_000;
const clock = new EventTarget();
setInterval(() => clock.dispatchEvent(new Event('tick')), TICK_MS);

function onTick(listener: () => void): () => void {
  clock.addEventListener('tick', listener);
  return () => clock.removeEventListener('tick', listener);
}

function Ago({ value }: { value: string | number }): ReactNode {
  const locale = useLocale();
  return useSyncExternalStore(onTick, () => formatAgo(value, Date.now(), locale));
}

interface TimeProps {
  value: string | number | null | undefined;
  format?: TimeStyle | 'ago';
}

/** A click on any time switches them all between the viewer's zone and UTC. The account menu does so for the keyboard. */
export function Time({ value, format = 'dateTime' }: TimeProps): ReactNode {
  const t = useCommonText();
  const locale = useLocale();
  const utc = useZone() === 'utc';
  if (value == null) return t.notObtained;
  const both = [false, true].map((inUtc) => formatTime(value, 'full', locale, inUtc));
  const style = format === 'ago' ? 'dateTime' : format;
  return (
    <time
      dateTime={new Date(value).toISOString()}
      title={[...new Set(both), utc ? t.showLocal : t.showUtc].join('\n')}
      style={{ whiteSpace: 'nowrap', fontVariantNumeric: 'tabular-nums', cursor: 'pointer' }}
      onClick={() => setZone(utc ? 'local' : 'utc')}
    >
      {format === 'ago' && !utc ? <Ago value={value} /> : formatTime(value, style, locale, utc)}
      {utc && style !== 'full' && ' UTC'}
    </time>
  );
}
