// Lets the unmodified Camofox server run on Chromium, so that tests need no Camoufox download.
import { createRequire, register } from "node:module";

const source = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const standIns = {
  "camoufox-js": source("export const Camoufox = null; export const launchOptions = async () => ({});"),
  "camoufox-js/dist/virtdisplay.js": source(
    "export class VirtualDisplay { get() { throw new Error('no display'); } kill() {} }",
  ),
};
register(
  source(`const standIns = ${JSON.stringify(standIns)};
    export const resolve = (name, context, next) =>
      name in standIns ? { url: standIns[name], shortCircuit: true } : next(name, context);`),
);

const { chromium, firefox } = createRequire(process.argv[1])("playwright-core");
firefox.launch = (options) =>
  chromium.launch({ ...options, executablePath: process.env.CHROMIUM, args: JSON.parse(process.env.CHROMIUM_FLAGS) });
