const TYPES = {
  F32: Float32Array,
  I32: Int32Array,
  I16: Int16Array,
  U8: Uint8Array,
  BOOL: Uint8Array,
};

type Header = Record<string, { dtype: keyof typeof TYPES; data_offsets: [number, number] }>;

/** The arrays of a safetensors file, as views of its bytes. */
export function readTensors(file: ArrayBuffer) {
  const length = new DataView(file).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(file, 8, length));
  const { __metadata__: _, ...header } = JSON.parse(text) as Header;
  return Object.fromEntries(
    Object.entries(header).map(([name, { dtype, data_offsets: offsets }]) => {
      const Kind = TYPES[dtype];
      const count = (offsets[1] - offsets[0]) / Kind.BYTES_PER_ELEMENT;
      return [name, new Kind(file, 8 + length + offsets[0], count)];
    }),
  );
}
