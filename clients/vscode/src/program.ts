// Finds the foresee program.
import * as fs from "node:fs";
import * as path from "node:path";

// Defined by bundle.mjs.
declare const CHECKOUT_PROGRAM: string;

export function findProgram(setting: string): string | undefined {
  const names = setting ? [setting] : ["foresee", CHECKOUT_PROGRAM];
  // A relative entry of PATH would let a workspace supply the program.
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return names.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
