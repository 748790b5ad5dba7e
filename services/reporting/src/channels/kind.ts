import type { ChannelField, ChannelKind } from '@inquest/contracts';
import type { Egress, Target } from '@inquest/egress';
import type { CardAction, Message } from './message';

export type Settings = Record<string, string | undefined> & { url: string };

/** Reads a setting that the kind's fields make required. */
export function requiredSetting(settings: Settings, name: string): string {
  const value = settings[name];
  if (value === undefined) throw new Error(`The channel has no ${name}.`);
  return value;
}

export interface Field extends ChannelField {
  /** The pattern that a value must match, and the error message when it does not. */
  shape?: [RegExp, string];
  /** Makes the value when none is given. It is Inquest's own, and is never sent to the server. */
  generate?(): string;
}

/** All that a kind needs to reach its server. */
export interface Link {
  settings: Settings;
  egress: Egress;
  target: Target;
  signal?: AbortSignal;
}

export interface Sending {
  /** The same for each attempt, until one succeeds. */
  key: string;
  /** The external id of the message to update, or null to post a new one. */
  externalId: string | null;
  /** The external id of the card to post under. */
  threadId: string | null;
  /**
   * Set if an earlier attempt may have posted the message without Inquest getting the reply. It is the time of the
   * first such attempt.
   */
  maybePostedSince: Date | null;
}

export interface Incoming {
  kind: 'vote' | 'question' | CardAction;
  /** The same for each redelivery. */
  externalId: string;
  /** The external id of the message that was clicked, or that heads the thread. */
  messageId: string;
  chatUserId: string;
  /** The question, or the value of the button. */
  content: string;
}

export interface Listener {
  opened(): void;
  /** Acknowledge the event only once this has resolved. */
  receive(incoming: Incoming): Promise<void>;
}

export interface Recipient {
  chatUserId: string;
  /** The external id of the card that they clicked or replied to. */
  cardId: string;
  inThread: boolean;
}

export interface Chat {
  appId(settings: Settings): string;
  /** Holds one socket until it closes, is about to, or the signal aborts. Import the SDK here. */
  listen(link: Required<Link>, listener: Listener): Promise<void>;
  /** Shows a message to one person only, beside a card or in its thread. */
  sendPrivately(link: Link, to: Recipient, message: Message): Promise<void>;
}

export interface Kind<Body = unknown> extends ChannelKind {
  /** One of them is `url`. */
  fields: Field[];
  target(settings: Settings): string;
  /** This must be a pure function. Nothing is sent while its result stays the same. */
  render(message: Message, settings: Settings): Body;
  /** Resolves to the message's external id. Throws `Refusal` or `EgressError`. */
  send(link: Link, body: Body, sending: Sending): Promise<string>;
  chat?: Chat;
  /** True for a chat that people read. Its messages are paced, and cards are held back in an alert storm. */
  room?: boolean;
  /**
   * For a kind that cannot update a message. Another is sent only when one of these changes, and null stands for
   * "not known now". With none at all, there is nothing to send.
   */
  milestones?(message: Message): (string | null)[];
  /** The view that lists, for an incident, the ids that `originIds` holds. */
  originsView?: 'v_pagerduty_incidents';
  /** Tests the settings, for a kind that has nowhere to send a test message. */
  check?(link: Link): Promise<void>;
}

/** The platform refused the request. `gone` means that the message can no longer be updated. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly outlook: 'final' | 'passing' | 'gone' = 'final',
    readonly retryAfterMs: number | null = null,
    /** The platform's own number for it. */
    readonly code?: number,
  ) {
    super(message);
  }
}

/** The SDKs would print whole events and addresses with tickets. Their failures reach Inquest as errors instead. */
export const SILENT = { trace() {}, debug() {}, info() {}, warn() {}, error() {} };
