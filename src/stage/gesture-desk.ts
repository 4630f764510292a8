import type { Command } from '../protocol/commands.js';
import type { GestureStatus } from '../protocol/status.js';
import type { Stage } from './stage.js';
import type { Wardrobe } from './wardrobe.js';
import { InputError } from '../errors.js';

const refuse = (): never => {
  throw new InputError({ cause: 'gestures are not supported yet' });
};

export class GestureDesk {
  constructor(
    readonly stage: Stage,
    readonly wardrobe: Wardrobe,
    readonly run: (command: Command) => void,
  ) {}
  async open(file: string | undefined, bindings: readonly string[]): Promise<void> {
    if (file || bindings.length > 0) refuse();
  }
  teach(_name: string, _seconds: number): void {
    refuse();
  }
  forget(_name: string): void {
    refuse();
  }
  bind(_name: string, _action: string | undefined): void {
    refuse();
  }
  status(): GestureStatus {
    return { known: [] };
  }
}
