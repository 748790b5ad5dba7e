import type { PhraseParam } from '@inquest/contracts';
import { wordsFrom } from '../../words/phrase';

/** Words that stand in a sentence where a value would. */
export const part = wordsFrom({
  'kubernetes.none': { en: 'none', zh: '无' },
  'kubernetes.node': { en: 'node', zh: '节点' },
  'kubernetes.image_user': { en: 'the one that its image sets', zh: '镜像指定的用户' },
  'kubernetes.a_host': { en: 'a host', zh: '某个主机名' },
  'kubernetes.in_variable': { en: 'the variable {setting}', zh: '环境变量 {setting} ' },
  'kubernetes.in_flag': { en: 'the argument {setting}', zh: '启动参数 {setting} ' },
  'kubernetes.in_config_map': { en: '{setting} in the ConfigMap {name}', zh: ' ConfigMap {name} 的 {setting} ' },
  'kubernetes.in_unread': { en: 'a setting that is in a Secret or the image', zh: ' Secret 或镜像的配置' },
});

export const orNone = (items: PhraseParam[]): PhraseParam => (items.length ? items : part('kubernetes.none'));
