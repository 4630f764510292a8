const MEBIBYTE = 1 << 20;

/** Bounds on input, each well above real use. docs/limits.md lists them. */
export const LIMITS = {
  /** A file that is read whole: a character, a mesh, a JSON document, a file dropped on the dashboard. */
  wholeFileBytes: 512 * MEBIBYTE,
  /** A URDF or xacro file, before and after expansion. */
  xmlBytes: 16 * MEBIBYTE,
  /** A mapping, a layout or a path. */
  settingsBytes: MEBIBYTE,
  /** One chunk or record of a bag, decompressed. */
  chunkBytes: 256 * MEBIBYTE,
  /** One line of a text recording. */
  lineLength: 64 * MEBIBYTE,
  /** A gzipped file's size unpacked over its size packed. */
  gzipRatio: 500,
  nestingDepth: 256,
  rigNodes: 10_000,
  /** Elements evaluated, and files included, while a xacro expands. */
  xacroSteps: 100_000,
  xacroIncludes: 1_000,
  messageBytes: MEBIBYTE / 4,
  messagesPerSecond: 5_000,
  connections: 256,
  bodiesPerFrame: 32,
  /** Expression weights on one body. */
  expressions: 512,
  performers: 6,
  /** Metres from the origin. A joint beyond it counts as not tracked. */
  coordinate: 10_000,
} as const;
