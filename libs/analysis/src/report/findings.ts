import type { Entity, Finding } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import { type Fact, findingOf } from '../causes/fact';
import type { Release } from '../changes/release';
import { entryOf } from '../collections';
import { describeRelease } from '../changes/text';
import { iso } from '../wording';
import { statementOf } from '../words/phrase';

/** The findings that the report refers to, each once, numbered in the order in which it does. */
export class Findings {
  private readonly byText = new Map<string, Finding>();

  get all(): Finding[] {
    return [...this.byText.values()];
  }

  ofAnomaly({ entity, pod, signal, onset, describe }: Anomaly): Finding {
    const { requests: _requests, text, ...description } = describe();
    return this.cite({ entity, pod, signal, since: iso(onset), ...description, ...statementOf(text) });
  }

  ofRelease(release: Release): Finding {
    const { entity, change, time } = release;
    const { text, ...description } = describeRelease(release);
    return this.cite({ entity, signal: change.kind, since: iso(time), ...description, ...statementOf(text) });
  }

  /** `entity` and `source` stand for those that the fact does not give. */
  ofFact(fact: Fact, entity: Entity, source = 0): Finding {
    const { id: _id, ...finding } = findingOf(fact, '', entity, source);
    return this.cite(finding);
  }

  private cite(finding: Omit<Finding, 'id'>): Finding {
    return entryOf(this.byText, finding.text.en + (finding.selector ?? ''), () => ({
      id: `f${this.byText.size + 1}`,
      ...finding,
    }));
  }
}
