// Finds the folder to index for a file.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

const BUILD_MARKERS = [".foresee", ".foreseeignore", "compile_commands.json", "compile_flags.txt"];

// The checkout that holds `folder`, else the nearest marked folder, else the workspace's; never home or above.
export function projectRoot(folder: string, workspaceFolder: string | undefined): string | undefined {
  const folders = foldersBelowHome(folder);
  return (
    folders.find(isCheckout) ??
    folders.find((each) => holdsAny(each, BUILD_MARKERS)) ??
    folders.find((each) => each === workspaceFolder)
  );
}

function foldersBelowHome(folder: string): string[] {
  const isTooHigh = path.join(os.homedir(), path.sep).startsWith(path.join(folder, path.sep));
  return isTooHigh || folder === path.dirname(folder) ? [] : [folder, ...foldersBelowHome(path.dirname(folder))];
}

// A submodule's .git is a file that points into its superproject's modules folder.
function isCheckout(folder: string): boolean {
  try {
    return !fs.readFileSync(path.join(folder, ".git"), "utf8").includes("/modules/");
  } catch {
    return holdsAny(folder, [".git", ".hg", ".svn"]);
  }
}

function holdsAny(folder: string, names: string[]): boolean {
  return names.some((name) => fs.existsSync(path.join(folder, name)));
}
