import { defineText } from '.';

const useBuiltIn = defineText<Record<string, string>>({
  en: { admin: 'admin', member: 'member', viewer: 'viewer' },
  zh: { admin: '管理员', member: '成员', viewer: '只读成员' },
});

/** Gives a role's name in the reader's language. One that an admin made keeps the name that they gave it. */
export function useRoleName(): (role: string) => string {
  const names = useBuiltIn();
  return (role) => (Object.hasOwn(names, role) && names[role]) || role;
}
