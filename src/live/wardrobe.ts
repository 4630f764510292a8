import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { InputError, suggestName } from '../errors.js';
import { BUILT_IN_CHARACTERS, DEFAULT_CHARACTER } from '../formats/open-character.js';
import { reassign, type Driver } from '../mapping/solver/section.js';
import { inBackground } from './background/jobs.js';
import type { CastOptions } from '../stage/cast.js';
import type { Cast } from '../pipeline/cast.js';
import type { Stage } from './stage.js';

/** The characters that the show can change into. The dashboard picks among these, and never names a path. */
export class Wardrobe {
  current: string;
  /** Changes with the character and its mapping, and differs between runs of the service. */
  version = randomUUID();
  private readonly sources = new Map<string, CastOptions>(
    BUILT_IN_CHARACTERS.map((name) => [name, { character: name }]),
  );
  private readonly loaded = new Map<string, Cast>();

  constructor(
    private readonly stage: Stage,
    first: CastOptions,
  ) {
    this.current = basename(first.character ?? DEFAULT_CHARACTER);
    this.sources.set(this.current, first);
    this.loaded.set(this.current, stage.cast);
  }

  get names(): string[] {
    return [...this.sources.keys()];
  }

  /** Loads a character, so that changing into it later takes no time. */
  async add(name: string, options: CastOptions): Promise<Cast> {
    const cast = await inBackground('loadCast', options);
    this.sources.set(name, options);
    this.loaded.set(name, cast);
    return cast;
  }

  async choose(name: string): Promise<void> {
    const options = this.sources.get(name);
    if (!options)
      throw new InputError({ cause: `there is no character "${name}"`, remedy: suggestName(name, this.names) });
    await this.wear(name, this.loaded.get(name) ?? (await this.add(name, options)));
  }

  /** Makes one of the present character's chains follow another part of the performer. */
  async assign(chain: string, follows: Driver): Promise<void> {
    const { cast } = this.stage;
    const { plan } = cast;
    if (!plan.solver)
      throw new InputError({ cause: "this character's mapping assigns no chains", remedy: 'Edit its file instead.' });
    const mapping = { ...plan.mapping, solver: reassign(plan.solver.section, chain, follows) };
    await this.wear(this.current, { ...cast, plan: await inBackground('replan', cast, mapping) });
  }

  /** Gives the present character the mapping in a file. `name` is for messages. */
  async openMapping(path: string, name: string): Promise<void> {
    await this.add(this.current, { ...this.sources.get(this.current), mapping: path, mappingName: name });
    await this.choose(this.current);
  }

  private wear(name: string, cast: Cast): Promise<void> {
    this.loaded.set(name, cast);
    return this.stage.recast(cast, () => {
      this.current = name;
      this.version = randomUUID();
    });
  }
}
