import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import type { Measure } from '../metrics/measures';
import type { Signal } from '../metrics/signals';
import type { Trouble } from '../symptom/trouble';
import type { Context } from './context';
import type { Dependencies } from './dependencies';

/** What the engine made of the evidence. The ranking of mechanisms uses nothing else. */
export interface Observations extends Context {
  trouble: Trouble;
  anomalies: Anomaly[];
  signals: Signal[];
  measures: Measure[];
  dependencies: Dependencies;
  /** The service to which the requests alone lead, if they clearly lead to one. */
  located: Entity | undefined;
}
