// Usage: node resize.js OUTPUT INPUT
import sharp from "sharp";

await sharp(process.argv[3]).resize(1600).jpeg({ quality: 85 }).toFile(process.argv[2]);
