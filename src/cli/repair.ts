import type { Command } from 'commander';

export function addRepairCommand(_program: Command): void {}
