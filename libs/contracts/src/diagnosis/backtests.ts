import { z } from 'zod';
import { suspect, verdict } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { byId, id, page, pageQuery, time } from '../core/primitives';
import { alert } from '../ingestion/alert';
import { noOutagesReason } from '../ingestion/history';
import { diagnosticStatus } from './records';

const mark = z.enum(['right', 'wrong']);

const backtest = z.object({
  id,
  from: time,
  to: time,
  /** It is `finding` the outages, and then `diagnosing` them. */
  status: z.enum(['finding', 'diagnosing', 'finished', 'cancelled', 'failed']),
  /** Why there is no outage, or why it failed, with what to do about it. */
  reason: z.object({ code: z.enum([...noOutagesReason.options, 'failed']), en: z.string(), zh: z.string() }).nullable(),
  /** The sources whose past alerts could not be read. */
  errors: z.array(z.string()),
  counts: z.object({
    outages: z.int(),
    /** Those past the limit of one backtest. The outages of the alerts that fire most often are left out first. */
    leftOut: z.int(),
    /** Those whose diagnosis has succeeded or failed. */
    done: z.int(),
    rootCause: z.int(),
    inconclusive: z.int(),
    failed: z.int(),
    right: z.int(),
    wrong: z.int(),
    /** Those that an earlier backtest also diagnosed, and those among them with another verdict now. */
    compared: z.int(),
    changed: z.int(),
    /** Causes that are marked right, and are not cases yet. */
    keepable: z.int(),
  }),
  createdAt: time,
});

const outage = z.object({
  id,
  /** When its first alert fired. */
  startsAt: time,
  /** Null if an alert was still firing at the end of the backtest's range. */
  endsAt: time.nullable(),
  /** The diagnosis read nothing later than this. */
  knownAt: time,
  title: z.string(),
  /** Its first hundred alerts, the earliest first. */
  alerts: z.array(alert),
  alertCount: z.int(),
  diagnosticId: id,
  status: diagnosticStatus,
  partial: z.boolean(),
  verdict: verdict.nullable(),
  headline: z.string().nullable(),
  suspects: z.array(suspect),
  mark: mark.nullable(),
  /** It is a case, through this backtest or an earlier one with the same verdict. */
  kept: z.boolean(),
  /** What the latest earlier backtest that diagnosed this outage said. */
  previous: z.object({ diagnosticId: id, headline: z.string().nullable(), mark: mark.nullable() }).nullable(),
  changed: z.boolean(),
});

export const backtestOperations = operationsOf('diagnosis', {
  startBacktest: {
    summary: 'Diagnose past outages, by default those of the last two weeks. It also needs alerts:read',
    route: 'POST /v1/backtests',
    permission: 'diagnostics:write',
    status: 202,
    input: z.object({ from: time.optional(), to: time.optional() }),
    output: byId,
  },
  listBacktests: {
    summary: 'List backtests, newest first',
    route: 'GET /v1/backtests',
    permission: 'diagnostics:read',
    input: pageQuery,
    output: page(backtest),
  },
  getBacktest: {
    summary: "Read a backtest's progress and score",
    route: 'GET /v1/backtests/{id}',
    permission: 'diagnostics:read',
    input: byId,
    output: backtest,
  },
  listBacktestOutages: {
    summary: "List a backtest's outages with their verdicts, newest first",
    route: 'GET /v1/backtests/{id}/outages',
    permission: 'diagnostics:read',
    input: pageQuery.extend({ id, only: z.enum(['changed', 'unmarked', 'right', 'wrong']).optional() }),
    output: page(outage),
  },
  cancelBacktest: {
    summary: 'Stop a backtest. The verdicts that it has reached stay',
    route: 'POST /v1/backtests/{id}/cancel',
    permission: 'diagnostics:write',
    timeoutMs: 60_000,
    input: byId,
    output: backtest,
  },
  markBacktestOutage: {
    summary: "Mark an outage's verdict right or wrong, or take the mark back",
    route: 'PUT /v1/backtest-outages/{id}/mark',
    permission: 'diagnostics:write',
    input: byId.extend({ mark: mark.nullable() }),
    output: outage,
  },
  keepBacktestCases: {
    summary: 'Keep as cases the causes that are marked right',
    route: 'POST /v1/backtests/{id}/cases',
    permission: 'knowledge:write',
    timeoutMs: 60_000,
    input: byId,
    /** `refused` says why each of the others was not kept. */
    output: z.object({ kept: z.int(), refused: z.array(z.string()) }),
  },
});

export type Backtest = z.infer<typeof backtest>;
export type BacktestOutage = z.infer<typeof outage>;
