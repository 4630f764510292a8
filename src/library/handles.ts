import { InputError } from '../errors.js';

/** Keeps Standin's own data behind the small objects that programs hold, so that it stays free to change. */
export class Handles<Handle extends object, Data> {
  private readonly data = new WeakMap<Handle, Data>();

  /** `maker` is the function that gives such handles, for messages. */
  constructor(private readonly maker: string) {}

  wrap(handle: Handle, data: Data): Handle {
    this.data.set(handle, data);
    return Object.freeze(handle);
  }

  open(handle: Handle): Data {
    const data = this.data.get(handle);
    if (data !== undefined) return data;
    throw new InputError({
      cause: `this is not an object that ${this.maker} gave`,
      remedy: `Await ${this.maker}, and pass its result as it is.`,
    });
  }
}
