// Tells the games' scripts from C# and C, which share their file names. In doubt, a file is not ours.

const TORQUESCRIPT =
  /^[ \t]*(?:function[ \t]+[\w:]+\s*\(|datablock[ \t]+\w+\s*\(|[$%][A-Za-z_][\w:]*[ \t]*[=[]|exec\(|\/\/@dso )/m;
const C_SHARP =
  /^[ \t]*(?:(?:global[ \t]+)?using[ \t]+\w|namespace[ \t]+\w|\[assembly:|(?:public|internal|private|static|sealed|class|var)[ \t]+\w)/m;
const BOS =
  /\b(?:static-var|start-script|call-script|set-signal-mask|wait-for-(?:turn|move)|emit-sfx)[ \t]+\w|\bto[ \t]+[xyz]-axis[ \t]+[<[]/i;

/** The language that a file with a shared extension is plainly in, if it is one of ours. */
export function detect(path: string, text: string): "torquescript" | "bos" | undefined {
  if (/\.cs$/i.test(path) && TORQUESCRIPT.test(text) && !C_SHARP.test(text)) return "torquescript";
  if (/\.h$/i.test(path) && BOS.test(text)) return "bos";
  return undefined;
}
