import { rate } from '../queries';
import { state } from '../signals';
import type { Technology } from '../technology';

const COLLECTIONS = 'python_gc_collections_total';

/** From the default collectors of prometheus/client_python. They count collections, and do not time them. */
export const python: Technology = {
  id: 'python',
  title: 'Python',
  reportedBy: 'client_python',
  recognisedBy: [COLLECTIONS],
  metrics: 'python_(gc_|info$)',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    collections: state(rate(COLLECTIONS, 'generation="2"'), 'per_second', 'full garbage collections', '完整垃圾回收'),
  },
  causes: [
    {
      code: 'python.garbage_collection',
      check: 'stall',
      fault: 'memory',
      when: [{ signal: 'collections', above: 0.5, rose: 8 }],
      felt: ['slow'],
      weak: true,
      alerts: [COLLECTIONS],
      title: { en: 'is stalled by garbage collection', zh: '因垃圾回收而停顿' },
      sentence: {
        en: 'Since {since}, {name} runs full garbage collections at {collections}, against {collections.usual} before. Each one stops all its threads.',
        zh: '自 {since} 起，{name} 完整垃圾回收的频率为 {collections}，此前为 {collections.usual}。每次回收都会暂停所有线程。',
      },
      advice: {
        en: 'Use tracemalloc to find the code in {name} that makes so many objects.',
        zh: '用 tracemalloc 找出 {name} 中大量创建对象的代码。',
      },
    },
  ],
};
