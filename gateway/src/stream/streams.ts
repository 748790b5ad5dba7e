import type { Writable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { found, InquestError, type Caller, type StreamEntry } from '@inquest/contracts';
import { Log, repeat } from '@inquest/runtime';
import { Credentials, type Credential } from '../credentials/credentials';
import { LiveEvents } from './live-events';
import { isSameForAll, maySee, StoredEvents, toFrame, type Watched } from './stored-events';
import { Viewer } from './viewer';

const COMPARE_MS = 2000;
/** Lets a crowd that connects together share one comparison. */
const GATHER_MS = 20;
const MAX_STREAMS = 10_000;

/** All the open streams of this gateway. */
@Injectable()
export class Streams {
  /** By diagnostic, each viewer with the hash of its key or session. */
  private readonly viewers = new Map<string, Map<Viewer, string>>();
  private readonly closing = new AbortController();
  private readonly due: string[] = [];
  private count = 0;

  constructor(
    private readonly credentials: Credentials,
    private readonly live: LiveEvents,
    private readonly stored: StoredEvents,
    private readonly log: Log,
  ) {}

  mount(server: FastifyInstance): void {
    void this.live.read(
      (json) => this.hear(json),
      () => this.count > 0,
      this.closing.signal,
    );
    // A lost last event shows no gap, so only the counter can reveal it.
    const comparing = repeat(
      COMPARE_MS,
      () => this.compare([...this.viewers.keys()]),
      () => undefined,
    );
    const tending = setInterval(() => this.each((viewer) => viewer.tend(Date.now())), 1000).unref();
    server.addHook('preClose', async () => {
      this.closing.abort();
      clearInterval(tending);
      void comparing.stop();
      this.each((viewer) => viewer.end());
    });
  }

  /** Throws unless the caller may watch this diagnostic, and there is room. */
  async admit(caller: Caller, id: string): Promise<Watched> {
    const diagnostic = (await this.stored.counters([id])).get(id);
    if (this.count >= MAX_STREAMS || this.closing.signal.aborted) {
      throw new InquestError('UNAVAILABLE', 'This gateway takes no more streams. Try again.');
    }
    return found(diagnostic && maySee(caller, diagnostic) ? diagnostic : null, 'diagnosis');
  }

  /** Ends `out` once the diagnostic is settled and all is sent, or the caller may no longer see it. */
  open({ hash, caller }: Credential, diagnostic: Watched, after: number, out: Writable): void {
    if (out.destroyed) return;
    const { id } = diagnostic;
    const viewer = new Viewer(out, after, (sequence) => this.stored.after(caller, id, sequence));
    const others = this.viewers.get(id) ?? new Map<Viewer, string>();
    this.viewers.set(id, others.set(viewer, hash));
    this.count++;
    this.live.wake();
    out.once('close', () => {
      this.count--;
      others.delete(viewer);
      if (!others.size) this.viewers.delete(id);
    });
    viewer.compare(diagnostic);
    // Events that were published while the counter was on its way here reached no viewer.
    if (!diagnostic.settled) this.compareSoon(id);
  }

  private hear(json: string): void {
    const { diagnosticId, events } = JSON.parse(json) as StreamEntry;
    const viewers = this.viewers.get(diagnosticId);
    if (!viewers) return;
    // What is left out is a gap, which each viewer fills from Postgres.
    const frames = events.filter(isSameForAll).map(toFrame);
    for (const viewer of viewers.keys()) viewer.receive(frames);
    if (frames.some(({ endsRun }) => endsRun)) this.compareSoon(diagnosticId);
  }

  private compareSoon(id: string): void {
    if (this.due.push(id) === 1) setTimeout(() => void this.compare([...new Set(this.due.splice(0))]), GATHER_MS);
  }

  private async compare(ids: string[]): Promise<void> {
    // Taken first, so that a viewer who arrives during the queries is not judged by them.
    const watching = ids.flatMap((id) =>
      [...(this.viewers.get(id) ?? [])].map(([viewer, hash]) => ({ id, viewer, hash })),
    );
    if (!watching.length) return;
    const hashes = [...new Set(watching.map(({ hash }) => hash))];
    try {
      const [counters, credentials] = await Promise.all([this.stored.counters(ids), this.credentials.findAll(hashes)]);
      for (const { id, viewer, hash } of watching) {
        const [diagnostic, credential] = [counters.get(id), credentials.get(hash)];
        if (diagnostic && credential && maySee(credential.caller, diagnostic)) viewer.compare(diagnostic);
        else viewer.end();
      }
    } catch (err) {
      this.log.warn({ err }, 'Cannot compare the open streams with Postgres');
    }
  }

  private each(act: (viewer: Viewer) => void): void {
    for (const viewers of this.viewers.values()) for (const viewer of viewers.keys()) act(viewer);
  }
}
