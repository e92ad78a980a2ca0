// The library rounds decimals to float64 and decodes any bytes as UTF-8, and either can make two ids one.

import type { SchemaElement } from "hyparquet";
import { lossyUtf8 } from "../text.ts";

function hexOf(bytes: Uint8Array): string {
  return `0x${Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** Older writers store text as plain bytes. Text that looks like our own hexadecimal is not kept as text. */
function textOrHex(bytes: Uint8Array): string {
  const text = lossyUtf8.decode(bytes);
  return /^0x|[\p{Cc}\ufffd]/u.test(text) ? hexOf(bytes) : text;
}

/** A bigint if it is whole. The stored number is big-endian, in two's complement. */
function decimalOf(stored: Uint8Array | number | bigint, scale: number): number | bigint {
  const digits =
    stored instanceof Uint8Array ? BigInt.asIntN(8 * stored.length, BigInt(hexOf(stored))) : BigInt(stored);
  const unit = 10n ** BigInt(scale);
  return digits % unit === 0n ? digits / unit : Number(`${digits}e-${scale}`);
}

/** How to convert each decimal or binary column. It takes the decimal type off the schema, to get the stored values. */
export function exactValues(columns: SchemaElement[]): Map<string, (stored: unknown) => unknown> {
  const converters = new Map<string, (stored: unknown) => unknown>();
  for (const column of columns) {
    const { name, type, converted_type: converted, logical_type: logical } = column;
    if (converted === "DECIMAL" || logical?.type === "DECIMAL") {
      const scale = (logical?.type === "DECIMAL" ? logical.scale : column.scale) ?? 0;
      // No writer goes past 76 digits, and a false scale would make a huge power of ten.
      if (scale > 100) throw new Error(`a decimal has ${scale} places`);
      column.converted_type = column.logical_type = undefined;
      converters.set(name, (stored) =>
        stored === null || stored === undefined ? null : decimalOf(stored as bigint, scale),
      );
    } else if (type?.endsWith("BYTE_ARRAY") && converted !== "UTF8") {
      const convert = type === "BYTE_ARRAY" ? textOrHex : hexOf;
      converters.set(name, (stored) => (stored instanceof Uint8Array ? convert(stored) : stored));
    }
  }
  return converters;
}
