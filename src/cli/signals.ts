/** SIGHUP is a terminal that closes, on Windows too. SIGBREAK is Windows' Ctrl+Break, and never comes elsewhere. */
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const;
