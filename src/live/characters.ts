import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { InputError, suggestName } from '../errors.js';
import { BUILT_IN_CHARACTERS, DEFAULT_CHARACTER } from '../formats/open-character.js';
import { reassign, type Driver } from '../mapping/solver/section.js';
import { inBackground } from './background/jobs.js';
import type { CastOptions } from '../stage/cast.js';
import type { Cast } from '../pipeline/cast.js';
import type { Stage } from './stage.js';

/** The characters that the stage can change to. The dashboard picks among these, and never names a path. */
export class Characters {
  current: string;
  /** Changes with the character and its mapping, and differs between runs of the service. */
  version = randomUUID();
  private readonly known = new Map<string, { options: CastOptions; cast?: Cast }>(
    BUILT_IN_CHARACTERS.map((name) => [name, { options: { character: name } }]),
  );

  constructor(
    private readonly stage: Stage,
    first: CastOptions,
  ) {
    this.current = basename(first.character ?? DEFAULT_CHARACTER);
    this.known.set(this.current, { options: first, cast: stage.cast });
  }

  get names(): string[] {
    return [...this.known.keys()];
  }

  /** Loads a character, so that changing into it later takes no time. */
  async add(name: string, options: CastOptions): Promise<Cast> {
    const cast = await inBackground('loadCast', options);
    this.known.set(name, { options, cast });
    return cast;
  }

  async choose(name: string): Promise<void> {
    const entry = this.known.get(name);
    if (!entry)
      throw new InputError({ cause: `there is no character "${name}"`, remedy: suggestName(name, this.names) });
    await this.stage.recast(entry.cast ?? (await this.add(name, entry.options)), () => {
      this.current = name;
      this.version = randomUUID();
    });
  }

  /** Makes one of the present character's chains follow another part of the performer. */
  async assign(chain: string, follows: Driver): Promise<void> {
    const { cast } = this.stage;
    const { plan } = cast;
    if (!plan.solver)
      throw new InputError({ cause: "this character's mapping assigns no chains", remedy: 'Edit its file instead.' });
    const mapping = { ...plan.mapping, solver: reassign(plan.solver.section, chain, follows) };
    const changed = { ...cast, plan: await inBackground('replan', cast, mapping) };
    this.known.set(this.current, { options: { ...this.known.get(this.current)?.options }, cast: changed });
    await this.choose(this.current);
  }

  /** Gives the present character the mapping in a file. `name` is for messages. */
  async openMapping(path: string, name: string): Promise<void> {
    await this.add(this.current, { ...this.known.get(this.current)?.options, mapping: path, mappingName: name });
    await this.choose(this.current);
  }
}
