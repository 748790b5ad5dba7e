import type { ConnectionLimits } from '@inquest/contracts';
import type { Gate } from '@inquest/egress';
import type { Limits } from './limits';

const AT_ONCE = 2;

/** Limits all backtests together to two requests at a time on one server, on top of the connection's own limits. */
export function backtestGate(
  limits: Limits,
  inner: Gate,
  allowed: ConnectionLimits,
  server: URL,
  signal: AbortSignal,
): Gate {
  const lane = { id: `backtest:${server.host}`, limits: { ...allowed, concurrency: AT_ONCE } };
  const outer = limits.gate(lane, signal);
  return (request) => outer(() => inner(request));
}
