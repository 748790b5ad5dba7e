/** Removes control characters. Telemetry is untrusted, and they could be commands to the terminal. */
export const harmless = (line: string): string => line.replace(/\p{Cc}+/gu, ' ');

export function printSetupLink({ setupLink }: { setupLink?: string }): void {
  if (setupLink) console.log(`Set up Inquest with this one-time link: ${setupLink}`);
}

/** Lines up the columns. The last may be of any length. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(harmless));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '));
  return lines.map((line) => line.trimEnd()).join('\n');
}
