import type { Entity, PhraseParam } from '@inquest/contracts';
import { nameOf } from '../wording';
import { wordsFrom } from './phrase';

const say = wordsFrom({
  'party.call': { en: '{client} → {server}', zh: '{client} → {server}' },
  'party.pod': { en: '{party}, pod {pod}', zh: '{party}（Pod {pod}）' },
  'party.replica': { en: '{party}, replica {replica}', zh: '{party}（副本 {replica}）' },
});

/** Whom a finding is about: a service, one of its pods, or the calls between two services. */
export function partyOf(entity: Entity, client?: Entity, pod?: string, replica?: string): PhraseParam {
  const party = client ? say('party.call', { client: client.name, server: nameOf(entity) }) : nameOf(entity);
  if (pod) return say('party.pod', { party, pod });
  // The replica that measured a call is the caller's, and after the arrow it would read as the callee's.
  return replica && !client ? say('party.replica', { party, replica }) : party;
}
