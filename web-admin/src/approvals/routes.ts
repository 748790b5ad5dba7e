import { IconShieldCheck } from '@tabler/icons-react';
import type { Route } from '../shell/route';

export default [
  {
    path: '/admin/approvals',
    load: () => import('./ApprovalsPage'),
    permission: 'approvals:decide',
    nav: { group: 'data', order: 25, icon: IconShieldCheck, label: { en: 'Approvals', zh: '审批' } },
  },
] satisfies Route[];
