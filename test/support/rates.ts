export type Sample = readonly [time: number, value: number];

/** The largest step, and the largest speed and acceleration by divided differences. */
export function ratesOf(samples: readonly Sample[]) {
  const most = { step: 0, speed: 0, acceleration: 0 };
  let before: { speed: number; time: number } | undefined;
  samples.slice(1).forEach(([time, value], at) => {
    const [lastTime, lastValue] = samples[at];
    const speed = (value - lastValue) / (time - lastTime);
    most.step = Math.max(most.step, Math.abs(value - lastValue));
    most.speed = Math.max(most.speed, Math.abs(speed));
    if (before)
      most.acceleration = Math.max(most.acceleration, Math.abs(speed - before.speed) / ((time - before.time) / 2));
    before = { speed, time: lastTime };
  });
  return most;
}
