import type { Check } from '@inquest/catalogue';
import type { LocalText, Suspect } from '@inquest/contracts';

export interface FaultWording {
  check: Check;
  fault: Suspect['fault'];
  /** Reads after the culprit's name and a comma. */
  title: LocalText;
  /** One cause, with the field and its value. */
  reason: LocalText;
  /** What the value would have to be. */
  advice: LocalText;
}
