declare function importScripts(url: string): void;

class Script extends EventTarget {
  src = '';

  setAttribute(name: string, value: string): void {
    if (name === 'src') this.src = value;
  }
}

/**
 * Loads a classic script into a worker, with as much of a page as MediaPipe's libraries use: scripts and canvases.
 * Their own branch for workers is broken, as it imports a model as a script and loses its GL context.
 */
export function importAsPage(url: string): void {
  const appendChild = (script: Script): void => {
    importScripts(script.src);
    script.dispatchEvent(new Event('load'));
  };
  const createElement = (tag: string): object => (tag === 'script' ? new Script() : new OffscreenCanvas(1, 1));
  Object.assign(self, { window: self, document: { createElement, body: { appendChild }, addEventListener() {} } });
  importScripts(url);
}
