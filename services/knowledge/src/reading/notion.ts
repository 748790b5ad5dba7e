/** Notion ends the name of each exported page and folder with its id. */
export const withoutNotionIds = (path: string): string => path.replace(/ [\da-f]{32}(?=\/|\.\w+$|$)/g, '');
