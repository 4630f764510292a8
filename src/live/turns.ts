/**
 * Runs commands one after another, so that the last one given is the one that holds. One that waits for a file steps
 * aside meanwhile, since a slow file must not hold up the show.
 */
export class Turns {
  private last: Promise<void> = Promise.resolve();
  private end = (): void => {};
  private readonly running = new Set<Promise<unknown>>();
  private readonly claims = new Map<string, symbol>();

  run<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.take()
      .then(work)
      .finally(() => {
        this.running.delete(done);
        this.end();
      });
    this.running.add(done);
    return done;
  }

  /** Lets later commands run until `slow` has settled. Only work that was given to `run` may call it. */
  aside<Value>(slow: Promise<Value>): Promise<Value> {
    this.end();
    return slow.finally(() => this.take());
  }

  /** Returns a check that no later command has chosen `what`. */
  claim(what: 'character' | 'source'): () => boolean {
    const claim = Symbol(what);
    this.claims.set(what, claim);
    return () => this.claims.get(what) === claim;
  }

  /** Resolves once all the commands given so far have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.running);
  }

  private take(): Promise<void> {
    const before = this.last;
    return new Promise((taken) => {
      this.last = new Promise((end) => {
        void before.then(() => {
          this.end = end;
          taken();
        });
      });
    });
  }
}
