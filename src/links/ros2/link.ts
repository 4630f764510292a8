import { InputError } from '../../errors.js';
import type { Link, LinkOptions } from '../link.js';
import type { Stage } from '../../stage/stage.js';

export function connectRos2(_stage: Stage, _options: LinkOptions): Promise<Link> {
  throw new InputError({ cause: 'ros2 is not supported yet' });
}
