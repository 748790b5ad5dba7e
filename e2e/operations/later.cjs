// Loaded into Inquest: its clock starts DAYS_LATER ahead, and each SIGUSR2 adds a minute.
const now = Date.now;
let ahead = Number(process.env.DAYS_LATER) * 86_400_000;
Date.now = () => now() + ahead;
process.on('SIGUSR2', () => (ahead += 60_000));
