import type { Site, Undo } from './site';

/** Does something to a running system, and returns the way to undo it. */
export type Disturbance<System> = (system: System) => Undo | Promise<Undo>;

/** Unrelated trouble, which does not affect the service that is paged about. */
export interface Bystander<System> {
  what: string;
  /** An alert with one of these as a label's value is the bystander's own, and makes no case. */
  names: string[];
  start: Disturbance<System>;
}

export interface Fault<System> {
  id: string;
  /** Every fair name of the culprit, and none that an innocent component shares. */
  names: string[];
  mechanism: string;
  /** A lenient pattern for the mechanism. */
  words: string;
  /** PromQL for one number that the fault moves. It is read before the fault and at each diagnosis. */
  seenIn: string;
  start: Disturbance<System>;
  bystander?: Bystander<System>;
}

/** A time when users are well, and Inquest is asked anyway. */
export interface HealthyScenario<System> {
  id: string;
  question: string;
  /** The labels of a page that is made up from the rule that `alertname` names. */
  page: { alertname: string } & Record<string, string>;
  bystander?: Bystander<System>;
}

export type Scenario<System> = Fault<System> | HealthyScenario<System>;

export interface AlertRule {
  alert: string;
  expr: string;
  summary: string;
  severity?: 'critical' | 'warning';
}

export interface Stack<System = unknown> {
  /** Starts the programs and their load. The site stops them. */
  start(site: Site): Promise<System>;
  /** The entries of `scrape_configs`. */
  scrapes: object[];
  rules: AlertRule[];
  /** What happens, in order. */
  scenarios: Scenario<System>[];
}

/** Hides the type of a stack's system, which only its own scenarios use. */
export const defineStack = <System>(stack: Stack<System>): Stack => stack as unknown as Stack;

export const isFault = <System>(scenario: Scenario<System>): scenario is Fault<System> => 'names' in scenario;

export const scrape = (job: string, targets: string[], more: object = {}): object => ({
  job_name: job,
  static_configs: [{ targets }],
  ...more,
});
