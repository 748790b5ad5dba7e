import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';

/** The time that some data is about, in seconds. */
export interface Span {
  start: number;
  end: number;
}

export interface Want {
  key: string;
  /**
   * `needs` is the time range that is needed, and `gives` is what a read now would return. An answer serves every want
   * that it covers.
   */
  needs?: Span;
  gives?: Span;
  /**
   * Set this for metadata, such as a list of metrics, where an answer from some minutes ago is as good as a new one.
   */
  lasting?: boolean;
}

export interface Answer {
  /** Part of it is missing because of a transient failure, so only the callers that are already waiting get it. */
  isPartial?: boolean;
}

interface Entry {
  askedAt: number;
  gives: Span | undefined;
  /** The answer is serialised, so that its size is known and each reader gets a copy. */
  bytes: Promise<Buffer>;
  isPending: boolean;
  /** The abort signal of the call that sent the request. */
  signal: AbortSignal | undefined;
}

const KEPT_MS = 60_000;
const LASTING_MS = 5 * 60_000;
/** Samples can reach a store late, as with remote write. After this long, a period's data no longer changes. */
const SETTLED_MS = 5 * 60_000;
const MAX_BYTES = 64 * 2 ** 20;
/** The memory that an entry takes apart from its answer. */
const ENTRY_BYTES = 1000;

/** The answers that this process holds, for all connections together. */
export class SharedReads {
  private readonly entries = new LRUCache<string, Entry>({ maxSize: MAX_BYTES, ttl: LASTING_MS, ttlAutopurge: true });

  /**
   * Gives one call its view of the cache. Only calls with the same `owner` share, so it must differ whenever they may
   * see different data.
   */
  of(owner: string, notBefore: number, signal?: AbortSignal): Reads {
    return new Reads(this.entries, owner, notBefore, signal);
  }
}

/**
 * Lets diagnoses share what they read, without any getting older data than it would have read itself. An answer is
 * shared only if it was requested after the diagnosis began, or is about a period whose data had settled by then.
 */
export class Reads {
  constructor(
    private readonly entries: LRUCache<string, Entry>,
    private readonly owner: string,
    readonly notBefore: number,
    private readonly signal: AbortSignal | undefined,
  ) {}

  async one<Value extends Answer>(want: Want, read: () => Promise<Value>): Promise<Value> {
    const [answer] = await this.each([want], () => [read()]);
    return answer as Promise<Value>;
  }

  /** Resolves to the answer to each want. `read` is called for the wants that no other call has asked for. */
  async each<Item extends Want, Value extends Answer>(
    wants: Item[],
    read: (missing: Item[]) => Promise<Value>[],
  ): Promise<Promise<Value>[]> {
    // A request that began too early for this caller is waited out, so that all such callers can share the next one.
    const tooEarly = wants.flatMap((want) => {
      const entry = this.entries.get(this.keyOf(want));
      return entry?.isPending && covers(entry, want) && !this.isRecent(entry, want) ? [entry.bytes] : [];
    });
    if (tooEarly.length) await Promise.allSettled(tooEarly);

    const found = new Map(wants.map((want) => [want, this.find(want)]));
    const missing = wants.filter((want) => !found.get(want));
    const answers = missing.length ? read(missing) : [];
    const own = new Map(missing.map((want, index) => [want, answers[index] as Promise<Value>]));
    for (const [want, answer] of own) this.keep(want, answer);
    return wants.map(async (want) => {
      const entry = found.get(want);
      if (!entry) return own.get(want) as Promise<Value>;
      try {
        return deserialize(await entry.bytes) as Value;
      } catch (error) {
        // The call that sent the request was aborted, which says nothing about the source, so this one asks again.
        if (!entry.signal?.aborted || this.signal?.aborted) throw error;
        return (await this.each([want], read))[0] as Promise<Value>;
      }
    });
  }

  private keyOf({ key }: Want): string {
    return `${this.owner} ${key}`;
  }

  private isRecent({ askedAt }: Entry, { needs, lasting }: Want): boolean {
    return Boolean(lasting) || askedAt > Math.min(this.notBefore, needs ? needs.end * 1000 + SETTLED_MS : Infinity);
  }

  private find(want: Want): Entry | undefined {
    const entry = this.entries.get(this.keyOf(want));
    return entry && covers(entry, want) && this.isRecent(entry, want) ? entry : undefined;
  }

  private keep(want: Want, answer: Promise<Answer>): void {
    const key = this.keyOf(want);
    const size = ENTRY_BYTES + key.length;
    const bytes = answer.then((value) => serialize(value));
    const entry: Entry = {
      askedAt: Date.now(),
      gives: want.gives ?? want.needs,
      bytes,
      isPending: true,
      signal: this.signal,
    };
    this.entries.set(key, entry, { size });
    const settle = (kept: Buffer | undefined): void => {
      if (this.entries.peek(key) !== entry) return;
      this.entries.delete(key);
      if (!kept) return;
      const ttl = want.lasting ? LASTING_MS : KEPT_MS;
      this.entries.set(key, { ...entry, isPending: false, signal: undefined }, { size: size + kept.length, ttl });
    };
    void Promise.all([answer, bytes]).then(
      ([{ isPartial }, kept]) => settle(isPartial ? undefined : kept),
      () => settle(undefined),
    );
  }
}

function covers({ gives }: Entry, { needs }: Want): boolean {
  return !needs || (gives !== undefined && gives.start <= needs.start && gives.end >= needs.end);
}
