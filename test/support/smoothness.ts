const FROM = 1.5;
const TO = 9;
const JOINTS = ['joint2', 'joint4', 'joint5', 'joint7', 'joint8'];

type Columns = Record<string, number[]>;

function valueAt(times: number[], values: number[], time: number) {
  const next = times.findIndex((other) => other > time);
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  return values[next - 1] + share * (values[next] - values[next - 1]);
}

/**
 * How many times smaller the mean absolute second difference of the classic stand's hinges is after smoothing, and the
 * delay of the raw signal, in seconds, that fits the smoothed one with the least squared error.
 */
export function smoothness(raw: Columns, smooth: Columns) {
  const times = raw.time;
  const rows = times.flatMap((time, row) => (time >= FROM && time <= TO && row < times.length - 1 ? [row] : []));
  const total = (term: (joint: string, row: number) => number) =>
    JOINTS.reduce((sum, joint) => rows.reduce((part, row) => part + term(joint, row), sum), 0);
  const roughness = (columns: Columns) =>
    total((joint, row) => Math.abs(columns[joint][row + 1] - 2 * columns[joint][row] + columns[joint][row - 1]));
  const misfits = Array.from({ length: 81 }, (_, milliseconds) =>
    total((joint, row) => (smooth[joint][row] - valueAt(times, raw[joint], times[row] - milliseconds / 1000)) ** 2),
  );
  return { ratio: roughness(raw) / roughness(smooth), lag: misfits.indexOf(Math.min(...misfits)) / 1000 };
}
