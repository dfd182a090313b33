// Usage: node split.js FOLDER INPUT
import { readFileSync, writeFileSync } from "node:fs";
import { PDFDocument } from "pdf-lib";

const [folder, input] = process.argv.slice(2);
const source = await PDFDocument.load(readFileSync(input));
for (const index of source.getPageIndices()) {
  const part = await PDFDocument.create();
  part.addPage((await part.copyPages(source, [index]))[0]);
  writeFileSync(`${folder}/${index}.pdf`, await part.save());
}
