import fc from 'fast-check';

fc.configureGlobal({ seed: 20_150_601, numRuns: 100 });
