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
/** Viewers that connect within this time share one comparison. */
const BATCH_MS = 20;
const MAX_STREAMS = 10_000;

/** Holds all the open streams of this gateway. */
@Injectable()
export class Streams {
  /** For each diagnostic, this maps its viewers to the hash of their key or session. */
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
      (json) => this.onEntry(json),
      () => this.count > 0,
      this.closing.signal,
    );
    // If the last event is lost, no later event shows a gap. Only comparing with the stored counter reveals it.
    const comparing = repeat(
      COMPARE_MS,
      () => this.compare([...this.viewers.keys()]),
      () => undefined,
    );
    const keepAliveTimer = setInterval(() => this.each((viewer) => viewer.keepAlive(Date.now())), 1000).unref();
    server.addHook('preClose', async () => {
      this.closing.abort();
      clearInterval(keepAliveTimer);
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
    // This viewer missed any events that were published between reading the counter and now.
    if (!diagnostic.settled) this.compareSoon(id);
  }

  private onEntry(json: string): void {
    const { diagnosticId, events } = JSON.parse(json) as StreamEntry;
    const viewers = this.viewers.get(diagnosticId);
    if (!viewers) return;
    // An event that is filtered out here leaves a gap, which each viewer fills from Postgres.
    const frames = events.filter(isSameForAll).map(toFrame);
    for (const viewer of viewers.keys()) viewer.receive(frames);
    if (frames.some(({ endsRun }) => endsRun)) this.compareSoon(diagnosticId);
  }

  private compareSoon(id: string): void {
    if (this.due.push(id) === 1) setTimeout(() => void this.compare([...new Set(this.due.splice(0))]), BATCH_MS);
  }

  private async compare(ids: string[]): Promise<void> {
    // The viewers are listed first, so that one who arrives during the queries is not checked against stale results.
    const watching = ids.flatMap((id) =>
      [...(this.viewers.get(id) ?? [])].map(([viewer, hash]) => ({ id, viewer, hash })),
    );
    if (!watching.length) return;
    const hashes = [...new Set(watching.map(({ hash }) => hash))];
    try {
      const [counters, credentials] = await Promise.all([this.stored.counters(ids), this.credentials.findAll(hashes)]);
      for (const { id, viewer, hash } of watching) {
        const diagnostic = counters.get(id);
        const credential = credentials.get(hash);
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
