import { parse } from 'node:path';

/** A recording's name without its folder and extensions: `walk` for takes/walk.bvh.gz. */
export const stemOf = (path: string): string => parse(path.replace(/\.(gz|zstd)$/i, '')).name;
