const DAY_MS = 86_400_000;
/** A quotation comes first, so that a time inside a log line is left as it was logged. */
const TIME = /"[^"]*"|“[^”]*”|\b(?:(\d{4}-\d\d-\d\d) )?(\d\d:\d\d:\d\d) UTC\b/g;

/**
 * Reports write times in UTC, to read the same everywhere. Beside charts in the viewer's zone that would mislead, so
 * the page rewrites them. A time with no date is taken on the day that puts it closest to `near`.
 */
export function withTimes(text: string, near: number, format: (time: number, dated: boolean) => string): string {
  return text.replace(TIME, (whole, date: string | undefined, clock: string | undefined) => {
    const written = Date.parse(`${date ?? '1970-01-01'}T${clock}Z`);
    if (!clock || Number.isNaN(written)) return whole;
    return date ? format(written, true) : format(written + Math.round((near - written) / DAY_MS) * DAY_MS, false);
  });
}
