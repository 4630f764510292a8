import type { Command } from 'commander';

export function addGesturesCommand(_program: Command): void {}
