import { useUrlState } from '../api';
import { useText } from './text';

/** The way back from a report that was opened from a backtest's page. */
export function useWayBack(): { href: string; label: string } | undefined {
  const t = useText();
  const [{ backtest }] = useUrlState({ backtest: '' });
  return backtest ? { href: `/backtests/${encodeURIComponent(backtest)}`, label: t.title } : undefined;
}
