const SOURCES: Readonly<Record<string, string>> = {
  demo: 'Demo (synthetic)',
  ws: 'WebSocket',
  webcam: 'Webcam',
  ros1: 'ROS 1',
  ros2: 'ROS 2',
  vmc: 'VMC',
};

/** A take's name without its folder. */
export const fileName = (path: string): string => path.slice(path.search(/[^/\\]*$/));

export function sourceWording(source: string): string {
  return Object.hasOwn(SOURCES, source) ? SOURCES[source] : fileName(source);
}

/** Minutes and seconds, as 1:05.3 or, with no `digits`, 1:05. */
export function clockFace(seconds: number, digits = 1): string {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${rounded % 60 < 10 ? '0' : ''}${(rounded % 60).toFixed(digits)}`;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
export const spoken = (name: string): string => name.replaceAll('_', ' ');
