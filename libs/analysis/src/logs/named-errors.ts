import {
  addressesIn,
  type LoggedAddress,
  type LogSign,
  positionOf,
  signIn,
  STORE_CLIENTS,
  TELEMETRY_PORTS,
  TELEMETRY_SINK,
  withoutFrames,
} from '@inquest/catalogue';

/** What an error says of its own cause. */
export interface NamedError {
  sign: LogSign;
  /** The words around the sign. */
  quote: string;
  /** Whom it tried to reach, the likeliest first. */
  addresses: LoggedAddress[];
  /** The kind of store that it is about, as in a technology's `knownAs`. */
  system?: string;
  /** It is about a store, perhaps of no known kind. */
  isStore: boolean;
}

/** Only this much of a record is read. */
const LONGEST_RECORD = 4000;
/** An address further than this from the sign belongs to some other field. */
const NEARBY = 200;
const QUOTED = { before: 140, after: 100 };
const ANY_STORE = /\b(database|db|sql\w*|jdbc)\b/i;
const EXPORTING = /\b(export|send|upload)\w* .{0,20}(spans?|traces|metrics|telemetry)\b|\b(traces|metrics) export/i;

function around(line: string, at: number): string {
  const start = Math.max(0, at - QUOTED.before);
  const end = at + QUOTED.after;
  const words = line.slice(start, end);
  const head = start > 0 ? words.replace(/^\S*/, '…') : words;
  return (end < line.length ? head.replace(/\S*$/, '…') : head).trim();
}

/** Undefined for an error that names no cause, or that is only about the program's own telemetry. */
export function readError(message: string): NamedError | undefined {
  const text = withoutFrames(message).slice(0, LONGEST_RECORD);
  const sign = signIn(text);
  if (!sign || EXPORTING.test(text)) return undefined;
  const lines = text.split('\n');
  // Of the exceptions in a chain, the one with an address says most.
  const withSign = lines.filter((line) => positionOf(sign, line) >= 0);
  const line = withSign.find((one) => addressesIn(one).length > 0) ?? withSign[0] ?? text;
  const at = positionOf(sign, line);
  const distance = (address: LoggedAddress): number => Math.abs(address.at - at);
  const addresses = addressesIn(line)
    .filter((address) => distance(address) <= NEARBY)
    .sort((a, b) => distance(a) - distance(b));
  if (addresses.some(({ host, port = 0 }) => TELEMETRY_SINK.test(host) || TELEMETRY_PORTS.includes(port))) {
    return undefined;
  }
  const system = (
    STORE_CLIENTS.find(({ port }) => addresses.some((address) => address.port === port)) ??
    STORE_CLIENTS.find(({ words }) => words.test(line))
  )?.system;
  const isStore = system !== undefined || ANY_STORE.test(line);
  return { sign, quote: around(line, at), addresses, system, isStore };
}
