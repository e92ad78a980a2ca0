// Two modules that read-excel-file does not export. Its version is pinned for their sake.
declare module "*/read-excel-file/modules/xml/parseXml.js" {
  export type ParseXml = (
    xml: string,
    state: unknown,
    onOpen: (tag: string, attributes: Record<string, string>, state: unknown) => void,
    onClose: (tag: string, state: unknown) => void,
    onText: (text: string, state: unknown) => void,
    onProgress?: (isEnd: boolean) => void,
  ) => Promise<unknown>;
  const parseXml: ParseXml;
  export default parseXml;
}

declare module "*/read-excel-file/modules/xlsx/parseSpreadsheetContents.js" {
  export default function parseContents(
    createWorker: undefined,
    parseXml: import("*/read-excel-file/modules/xml/parseXml.js").ParseXml,
    files: Record<string, Uint8Array>,
    options: { parseNumber(stored: string): string },
  ): Promise<{ sheet: string; data?: unknown[][] }[]>;
}
