// Runs a WASI program in Node, where it may read the files of the host: wasi.mjs PROGRAM ARGUMENT...
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, preopens: { "/": "/" }, returnOnExit: true });
const program = new WebAssembly.Module(readFileSync(args[0]));

// A program that counts.py has prepared yields at each of its marks.
function sched_yield() {
  if (instance.exports.executed) console.error(`executed ${instance.exports.executed.value}`);
  return 0;
}

const imports = { wasi_snapshot_preview1: { ...wasi.wasiImport, sched_yield } };
const instance = new WebAssembly.Instance(program, imports);
process.exitCode = wasi.start(instance);
