// Usage: node merge.js OUTPUT INPUT...
import { readFileSync, writeFileSync } from "node:fs";
import { PDFDocument } from "pdf-lib";

const [output, ...inputs] = process.argv.slice(2);
const merged = await PDFDocument.create();
for (const input of inputs) {
  const source = await PDFDocument.load(readFileSync(input));
  for (const page of await merged.copyPages(source, source.getPageIndices())) merged.addPage(page);
}
writeFileSync(output, await merged.save());
