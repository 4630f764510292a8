import type { Command } from 'commander';

export function addAutomapCommand(_program: Command): void {}
