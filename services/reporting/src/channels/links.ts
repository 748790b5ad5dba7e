import { Injectable } from '@nestjs/common';
import type { Channel } from '@inquest/db';
import { Egress } from '@inquest/egress';
import { scrubError } from '@inquest/redaction';
import { SecretBox } from '@inquest/runtime';
import type { Kind, Link, Settings } from './kind';
import { kindOf } from './kinds';
import { secretValues } from './settings';

export interface OpenChannel {
  kind: Kind;
  link: Link;
  /** Describes an error, with the channel's secrets removed. */
  explain(error: unknown): string;
}

@Injectable()
export class Links {
  constructor(
    private readonly egress: Egress,
    private readonly secrets: SecretBox,
  ) {}

  open(channel: Pick<Channel, 'kind' | 'sealedSettings' | 'privileged'>, signal?: AbortSignal): OpenChannel {
    const kind = kindOf(channel.kind);
    const settings = this.secrets.open<Settings>(channel.sealedSettings);
    const target = { url: settings.url, ca: settings.ca, privileged: channel.privileged };
    return {
      kind,
      link: { settings, egress: this.egress, target, signal },
      explain: (error) => scrubError(error, secretValues(kind, settings)),
    };
  }
}
