import { Injectable } from '@nestjs/common';
import { utc } from '@inquest/client';
import { InquestError, type Caller, type Language, type OperationName } from '@inquest/contracts';
import { Database, type AuditedAction, type ChatEvent } from '@inquest/db';
import { Rpc } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import type { Message } from '../channels/message';
import { HANDLING_WORDING, type Answer } from '../delivery/handling-wording';
import { CHAT_WORDING } from '../delivery/wording';
import { offerOf, readChoice } from './silence-offer';

const OFFER_MS = 15 * 60_000;

interface Click {
  event: ChatEvent;
  person: Caller;
  /** The platform's name, which the audit log gives in place of an address. */
  platform: string;
  language: Language;
}

function auditOf(
  { event, person, platform }: Click,
  operation: OperationName,
  targetId: string,
): { audit?: AuditedAction } {
  const { workspaceId, userId } = person;
  return userId ? { audit: { id: event.id, workspaceId, userId, operation, targetId, address: platform } } : {};
}

/** Acknowledges and silences for a linked person who pressed a button on a card. */
@Injectable()
export class CardActions {
  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
    private readonly config: Config,
  ) {}

  /** Resolves to what only that person is to be shown. Null when the card itself shows the outcome. */
  async act(click: Click): Promise<Message | null> {
    const { kind, content } = click.event;
    const incidentId = kind === 'silence' ? readChoice(content).incidentId : content;
    try {
      if (kind === 'offer') return await this.offer(click, incidentId);
      if (kind === 'silence') return await this.silence(click);
      await this.rpc.call(
        'acknowledgeIncident',
        { id: incidentId },
        click.person,
        auditOf(click, 'acknowledgeIncident', incidentId),
      );
      return null;
    } catch (error) {
      if (!(error instanceof InquestError) || (error.status >= 500 && error.code !== 'SILENCE_FAILED')) throw error;
      const conflict = kind === 'acknowledge' ? 'over' : 'nothing';
      const answer = error.code === 'FORBIDDEN' ? 'forbidden' : error.code === 'CONFLICT' ? conflict : 'failed';
      return this.answer(click, incidentId, answer);
    }
  }

  private async offer(click: Click, incidentId: string): Promise<Message> {
    const { workspaceId, id } = click.event;
    const preview = await this.rpc.call('previewSilences', { id: incidentId }, click.person);
    if (!preview.items.length) return this.answer(click, incidentId, preview.errors.length ? 'failed' : 'nothing');
    const offer = offerOf(preview, { offerId: id, incidentId }, click.language);
    if (!offer) return this.answer(click, incidentId, 'tooMany');
    const alertIds = preview.items.map(({ alertId }) => alertId);
    await this.db.prisma.chatEvent.updateMany({ where: { workspaceId, id }, data: { alertIds } });
    return offer;
  }

  private async silence(click: Click): Promise<Message> {
    const { workspaceId, content } = click.event;
    const { offerId, incidentId, minutes } = readChoice(content);
    const offer = await this.db.prisma.chatEvent.findFirst({
      where: { workspaceId, id: offerId, createdAt: { gt: new Date(Date.now() - OFFER_MS) } },
    });
    if (!offer) return this.answer(click, incidentId, 'expired');
    const request = { id: incidentId, alertIds: offer.alertIds, minutes };
    const { endsAt, errors } = await this.rpc.call(
      'silenceIncident',
      request,
      click.person,
      auditOf(click, 'silenceIncident', incidentId),
    );
    if (errors.length) return this.answer(click, incidentId, 'failed');
    return this.say(click, incidentId, HANDLING_WORDING[click.language].silencedUntil(utc(endsAt)));
  }

  private answer(click: Click, incidentId: string, answer: Answer): Message {
    return this.say(click, incidentId, HANDLING_WORDING[click.language].answers[answer]);
  }

  private say({ language }: Click, incidentId: string, line: string): Message {
    const url = `${this.config.publicUrl}/incidents/${encodeURIComponent(incidentId)}`;
    return {
      title: line,
      tone: 'plain',
      sections: [{ lines: [line] }],
      links: [{ label: CHAT_WORDING[language].openIncident, url }],
    };
  }
}
