// The cells of each sheet, by read-excel-file. Its own entry parses in steps that each copy all the rows so far, which
// takes quadratic time and overflows the stack on a full sheet. So its parser is called directly, in one step.
import parseContents from "../../../node_modules/read-excel-file/modules/xlsx/parseSpreadsheetContents.js";
import parseXml, { type ParseXml } from "../../../node_modules/read-excel-file/modules/xml/parseXml.js";

/** The text that stands in for a formula with no saved value. */
export const UNCOMPUTED = "#UNCOMPUTED!";

export interface Sheet {
  sheet: string;
  data: unknown[][];
}

/** A whole number keeps every digit that is stored, whether as 7.0 or as 1.2345678901234567E+18. */
function plainNumber(stored: string): string {
  const [, whole, fraction = "", exponent = "0"] =
    /^(-?\d+)(?:\.(\d*?)0*)?(?:E\+?(\d\d?))?$/i.exec(stored.slice(0, 99)) ?? [];
  const isWhole = whole !== undefined && fraction.length <= Number(exponent);
  return isWhole ? whole + fraction.padEnd(Number(exponent), "0") : String(Number(stored));
}

/** Errors and formulas with no value become text. The library would leave them empty, like a missing weight. */
const parsePart: ParseXml = async (xml, state, onOpen, onClose, onText, onProgress) => {
  // Only sheets report progress.
  if (!onProgress) return parseXml(xml, state, onOpen, onClose, onText);
  let cell: Record<string, string> = {};
  let [lastTag, lacksValue] = ["", false];
  const open: typeof onOpen = (tag, attributes) => {
    lastTag = tag;
    if (tag === "c") cell = attributes;
    if (tag === "c" && cell.t === "e") cell.t = "str";
    // A formula that gives empty text has the type str.
    if (tag === "c" || tag === "f") lacksValue = tag === "f" && cell.t !== "str";
    onOpen(tag, attributes, state);
  };
  const text: typeof onText = (content) => {
    if (lastTag === "v" || lastTag === "t") lacksValue &&= content.trim() === "";
    onText(content, state);
  };
  const close: typeof onClose = (tag) => {
    if (tag === "c" && lacksValue) {
      cell.t = "str";
      onOpen("v", {}, state);
      onText(UNCOMPUTED, state);
      onClose("v", state);
    }
    onClose(tag, state);
  };
  await parseXml(xml, state, open, close, text);
  onProgress(true);
};

export async function sheetsOf(files: Record<string, Uint8Array>): Promise<Sheet[]> {
  const sheets = await parseContents(undefined, parsePart, files, { parseNumber: plainNumber });
  // A sheet that is a chart has no data.
  return sheets.map(({ sheet, data = [] }) => ({ sheet, data }));
}
