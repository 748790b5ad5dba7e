import { createContext, useContext } from 'react';
import { useZone } from '../i18n';
import { useTimeFormat } from '../ui';
import { withTimes } from './sentences';

/** When the trouble was, in milliseconds. */
export const TroubleTime = createContext(0);

/** Puts the times in a sentence into the viewer's zone. */
export function useLocalTimes(): (text: string) => string {
  const near = useContext(TroubleTime);
  const format = useTimeFormat();
  const zone = useZone();
  return (text) =>
    zone === 'utc' ? text : withTimes(text, near, (time, dated) => format(time, dated ? 'dateTime' : 'time'));
}
