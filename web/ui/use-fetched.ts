import { useEffect, useState } from 'preact/hooks';

/** What a route gives, asked again whenever `version` changes. Undefined until then, and if it fails. */
export function useFetched<Value>(path: string | undefined, version: string): Value | undefined {
  const [fetched, setFetched] = useState<{ version: string; value: Value }>();
  useEffect(() => {
    const asking = new AbortController();
    if (path !== undefined)
      fetch(path, { signal: asking.signal })
        .then(async (response) => response.ok && setFetched({ version, value: (await response.json()) as Value }))
        .catch(() => {});
    return () => asking.abort();
  }, [path, version]);
  return fetched?.version === version ? fetched.value : undefined;
}
