// OSC written out by hand, so that the tests do not share the product's library.
const text = (value: string) => Buffer.concat([Buffer.from(value)], (Buffer.byteLength(value) + 4) & ~3);

/** Numbers are floats, and bigints are integers. */
export function message(address: string, ...values: (string | number | bigint)[]) {
  const tags = values.map((value) => ({ string: 's', number: 'f', bigint: 'i' })[typeof value]);
  const parts = values.map((value) => {
    if (typeof value === 'string') return text(value);
    const bytes = Buffer.alloc(4);
    if (typeof value === 'number') bytes.writeFloatBE(value);
    else bytes.writeInt32BE(Number(value));
    return bytes;
  });
  return Buffer.concat([text(`/VMC/Ext/${address}`), text(`,${tags.join('')}`), ...parts]);
}

export function bundle(...elements: Buffer[]) {
  const sized = elements.flatMap((element) => [Buffer.of(0, 0, element.length >> 8, element.length & 255), element]);
  return Buffer.concat([text('#bundle'), Buffer.of(0, 0, 0, 0, 0, 0, 0, 1), ...sized]);
}

/** Each message of a bundle as its address, less the prefix, and its values. */
export function unbundle(datagram: Buffer) {
  let at = 16;
  const word = () => (at += 4) - 4;
  const readText = () => {
    const value = datagram.toString('utf8', at, datagram.indexOf(0, at));
    at += text(value).length;
    return value;
  };
  const readers = { s: readText, f: () => datagram.readFloatBE(word()), i: () => BigInt(datagram.readInt32BE(word())) };
  const messages = [];
  while (word() < datagram.length) {
    const address = readText().replace('/VMC/Ext/', '');
    messages.push([address, ...Array.from(readText().slice(1), (tag) => readers[tag]())]);
  }
  return messages;
}
