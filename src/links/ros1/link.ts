import { InputError } from '../../errors.js';
import type { Link, LinkOptions } from '../link.js';
import type { Stage } from '../../stage/stage.js';

export function connectRos1(_stage: Stage, _options: LinkOptions): Promise<Link> {
  throw new InputError({ cause: 'ros1 is not supported yet' });
}
