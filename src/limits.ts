const MEBIBYTE = 1 << 20;

/** Bounds on input, each well above real use. docs/limits.md lists them. */
export const LIMITS = {
  /** A file that is read whole: a character, a mesh, a JSON document, a file dropped on the dashboard. */
  wholeFileBytes: 512 * MEBIBYTE,
  /** A URDF or xacro file: itself, all that it includes, and its expansion. */
  xmlBytes: 16 * MEBIBYTE,
  xmlElements: 250_000,
  /** A mapping, a layout or a path. */
  settingsBytes: MEBIBYTE,
  /** One chunk or record of a bag, decompressed. */
  chunkBytes: 256 * MEBIBYTE,
  /** One line of a text recording. */
  lineLength: 64 * MEBIBYTE,
  /** A gzipped file's size unpacked over its size packed. */
  gzipRatio: 500,
  /** All of a glTF's accessors together, once sparse and compressed ones are expanded. */
  gltfUnpackedBytes: 1024 * MEBIBYTE,
  gltfFrames: 10_000_000,
  tableColumns: 4096,
  gestureSetBytes: 128 * MEBIBYTE,
  gestureExamples: 5_000,
  clipListBytes: 16 * MEBIBYTE,
  /** A file to repair. Just under the longest string that Node can hold. */
  usdTextBytes: 500 * MEBIBYTE,
  /** Each joint's path repeats all above it, so a USD file grows with the square of this. */
  usdChainJoints: 1_000,
  /** That the solver drives. A frame costs up to the cube of this. A bone counts as three. */
  solverAxes: 400,
  /** The same with the fingers and all else that is not driven. */
  solverAxesInAll: 2_000,
  nestingDepth: 256,
  rigNodes: 10_000,
  /** Elements evaluated, and files included, while a xacro expands. */
  xacroSteps: 100_000,
  xacroIncludes: 1_000,
  /** Characters in a string, or items in a list. A few macros that each double their argument would fill any memory. */
  xacroValueLength: 65_536,
  messageBytes: MEBIBYTE / 4,
  messagesPerSecond: 5_000,
  connections: 256,
  bodiesPerFrame: 32,
  /** Expression weights on one body. */
  expressions: 512,
  performers: 6,
  /** In one drop or zip, and its bytes once unpacked. */
  droppedFiles: 10_000,
  dropBytes: 2048 * MEBIBYTE,
  poseExamples: 100,
  /** Metres from the origin. A joint beyond it counts as not tracked. */
  coordinate: 10_000,
} as const;
