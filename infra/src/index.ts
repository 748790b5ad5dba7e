export { createDataFolder } from './stores/data-folder';
export { startPostgres } from './stores/postgres';
export { startRedis } from './stores/redis';
