import { IconThumbDown } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/feedback',
    load: () => import('./FeedbackPage'),
    permission: 'feedback:read',
    nav: { group: 'agent', order: 30, icon: IconThumbDown, label: { en: 'Feedback', zh: '反馈' } },
  },
] satisfies Route[];
