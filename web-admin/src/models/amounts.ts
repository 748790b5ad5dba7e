import type { Usage } from '@inquest/contracts';

export const tokensOf = ({ inputTokens, outputTokens }: Usage): number => inputTokens + outputTokens;

/** Prices are in whatever currency the admin typed them, so a cost has no symbol. One call may cost a fraction of a cent. */
export const formatCost = (cost: number): string =>
  cost.toLocaleString(
    undefined,
    cost > 0 && cost < 1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  );
