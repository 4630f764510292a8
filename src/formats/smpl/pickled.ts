import { InputError } from '../../errors.js';

/** For Python's and joblib's pickles, and PyTorch's archives of them. */
export function refusePickle(file: string): never {
  const isTorch = /\.(pt|pth)$/i.test(file);
  const lines = [
    `import ${isTorch ? 'torch' : 'joblib'}, numpy`,
    isTorch ? 'data = torch.load(FILE, map_location="cpu", weights_only=False)' : 'data = joblib.load(FILE)',
    '# If the motion lies deeper, pick it first, as in data = data["smpl_params_global"]',
    'numpy.savez("motion.npz", **data)',
  ];
  throw new InputError({
    file,
    cause: 'it is a Python pickle, which can run code, so Standin does not load it',
    remedy: `If you trust it, convert it in Python:\n${lines.map((line) => `  ${line}`).join('\n')}`,
  });
}
