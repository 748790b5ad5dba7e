import { setTimeout as sleep } from 'node:timers/promises';
import type { Case } from './case';
import { faultCase, healthyCases, isAboutBystander, pagesOf } from './labelling';
import type { Monitoring } from './monitoring';
import { type Fault, type HealthyScenario, isFault, type Scenario, type Stack } from './stack';

const SECOND = 1000;
const FIRST_PAGE_WITHIN = 75 * SECOND;
const MORE_PAGES_WITHIN = 17 * SECOND;
const PAGE_TO_DIAGNOSIS = 4 * SECOND;
/** A scrape is stamped with its start, so one that hangs at a diagnosis must time out before the fault is undone. */
const SCRAPE_TIMEOUT = 4 * SECOND;
const MOST_PAGES = 3;
const BYSTANDER_LEAD = 8 * SECOND;
/** A question looks back two minutes, so the right answer is "nothing" only this long after a fault. */
const HEALTHY_AFTER = 130 * SECOND;
const HEALTHY_FOR = 40 * SECOND;
const CALM_WITHIN = 180 * SECOND;

/** Plays scenarios on a running stack, one at a time, and labels the cases that they give. */
export class Player {
  private lastFaultEnd = 0;

  constructor(
    private readonly stack: Stack,
    private readonly system: unknown,
    private readonly monitoring: Monitoring,
  ) {}

  /** Waits for this long, and then until no alert is pending or firing. */
  async calm(leastMs: number): Promise<void> {
    await sleep(leastMs);
    const deadline = Date.now() + CALM_WITHIN;
    for (;;) {
      const alerts = await this.monitoring.activeAlerts();
      if (alerts.length === 0) return;
      if (Date.now() > deadline) throw new Error(`The stack is not calm: ${JSON.stringify(alerts[0]?.labels)}`);
      await sleep(SECOND);
    }
  }

  /** `whileItLasts` is given the cases before anything is undone. */
  async play(scenario: Scenario<unknown>, whileItLasts: (cases: Case[]) => Promise<void>): Promise<Case[]> {
    if (!isFault(scenario)) await sleep(Math.max(0, this.lastFaultEnd + HEALTHY_AFTER - HEALTHY_FOR - Date.now()));
    const undoBystander = await scenario.bystander?.start(this.system);
    try {
      return await (isFault(scenario)
        ? this.playFault(scenario, whileItLasts)
        : this.playHealthy(scenario, whileItLasts));
    } finally {
      await undoBystander?.();
    }
  }

  private async playFault(fault: Fault<unknown>, whileItLasts: (cases: Case[]) => Promise<void>): Promise<Case[]> {
    if (fault.bystander) await sleep(Math.random() * BYSTANDER_LEAD);
    const before = await this.monitoring.read(fault.seenIn);
    const start = new Date();
    const undo = await fault.start(this.system);
    try {
      const cases = await this.awaitPages(fault, start, before);
      await whileItLasts(cases);
      const lastDiagnosis = Math.max(...cases.map(({ diagnosedAt }) => Date.parse(diagnosedAt)));
      await sleep(Math.max(0, lastDiagnosis + SCRAPE_TIMEOUT - Date.now()));
      return cases;
    } finally {
      await undo();
      this.lastFaultEnd = Date.now();
    }
  }

  private async awaitPages(fault: Fault<unknown>, start: Date, before: string): Promise<Case[]> {
    const cases: Case[] = [];
    let deadline = Date.now() + FIRST_PAGE_WITHIN;
    while (Date.now() < deadline && cases.length < MOST_PAGES) {
      await sleep(SECOND / 2);
      const fresh = pagesOf(fault, start, this.monitoring.pages).slice(cases.length, MOST_PAGES);
      if (fresh.length === 0) continue;
      if (cases.length === 0) deadline = Date.now() + MORE_PAGES_WITHIN;
      await sleep(PAGE_TO_DIAGNOSIS);
      const values: [string, string] = [before, await this.monitoring.read(fault.seenIn)];
      cases.push(...fresh.map((page) => faultCase(fault, page, { start, now: new Date(), values })));
    }
    if (cases.length > 0) return cases;
    const after = await this.monitoring.read(fault.seenIn);
    throw new Error(`It fired no alert. ${fault.seenIn} went from ${before} to ${after}.`);
  }

  private async playHealthy(
    scenario: HealthyScenario<unknown>,
    whileItLasts: (cases: Case[]) => Promise<void>,
  ): Promise<Case[]> {
    const start = new Date();
    await sleep(HEALTHY_FOR);
    const fired = this.monitoring.pages.filter((page) => new Date(page.startsAt) > start);
    const hurt = [...fired, ...(await this.monitoring.activeAlerts())].find(
      (each) => !isAboutBystander(each, scenario),
    );
    if (hurt) throw new Error(`The stack was not healthy: ${JSON.stringify(hurt.labels)}`);
    const cases = healthyCases(scenario, this.stack.rules, this.monitoring.url, new Date());
    await whileItLasts(cases);
    return cases;
  }
}
