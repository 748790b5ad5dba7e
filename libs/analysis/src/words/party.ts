import type { Entity, PhraseParam } from '@inquest/contracts';
import { nameOf } from '../wording';
import { wordsFrom } from './phrase';

const say = wordsFrom({
  'party.call': { en: '{client} → {server}', zh: '{client} → {server}' },
  'party.pod': { en: '{party}, pod {pod}', zh: '{party}（Pod {pod}）' },
});

/** Whom a finding is about: a service, one of its pods, or the calls between two services. */
export function partyOf(entity: Entity, client?: Entity, pod?: string): PhraseParam {
  const party = client ? say('party.call', { client: client.name, server: nameOf(entity) }) : nameOf(entity);
  return pod ? say('party.pod', { party, pod }) : party;
}
