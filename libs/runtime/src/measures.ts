import { SetMetadata } from '@nestjs/common';

export const MEASURES = Symbol('measures');

export interface GaugeName {
  name: string;
  help: string;
  labelNames?: string[];
}

/** One value of a gauge, with its labels. */
export type GaugeValue = { value: number } & Record<string, string | number>;

/** Marks a method that reads a gauge. It runs at each scrape, so it must be cheap. */
export function Measures(gauge: GaugeName): MethodDecorator {
  return SetMetadata(MEASURES, gauge);
}
