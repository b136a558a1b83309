// The commands that ask the server for proposals.

import * as path from "node:path";
import * as vscode from "vscode";
import { command, Problem, SET_UP_MODEL, tell } from "./messages";
import { mayCallModel } from "./model";
import type { Endpoint, Outcome } from "./protocol";
import type { Server } from "./server";

interface Target {
  uri: string;
  line?: number;
  end_line?: number;
  description?: string;
}

/** The user has seen these, and may have moved on by the time they are settled. */
const openedEarly = new Set<string>();

export function registerActions(
  context: vscode.ExtensionContext,
  server: Server,
): vscode.Disposable[] {
  server.on("burnish/earlyProposal", (proposal) => {
    openedEarly.add(proposal.id);
    void vscode.commands.executeCommand("burnish.review", proposal);
  });

  async function propose(name: string, verb: string, target: Target): Promise<void> {
    const endpoint = await server.execute<Endpoint | null>("model", { uri: target.uri });
    if (await mayCallModel(context, endpoint)) {
      const file = path.posix.basename(vscode.Uri.parse(target.uri).path);
      const budget =
        name === "refine" && endpoint ? `, in ${endpoint.max_calls} calls at most` : "";
      const title = `${verb} ${file}${budget}`;
      const argument = { ...target, ask: true };
      await present(await server.executeWithProgress<Outcome>(title, name, argument), endpoint);
    }
  }

  const action = (name: string, verb: string, fromPalette: () => Target) =>
    command(name, (target?: Target) => propose(name, verb, target ?? fromPalette()));

  return [
    action("fix", "Fixing", activeFile),
    action("refine", "Refining", activeFile),
    action("cover", "Generating tests for", activeFile),
    action("updateTest", "Updating", activeSelection),
    action("implement", "Implementing a method of", activeSelection),
    command("refineSelection", () => propose("refine", "Refining", activeSelection())),
    command("generate", async (given?: Target) => {
      const uri = given?.uri ?? (await activeProject());
      const description =
        uri && (given?.description ?? (await ask("Describe the class to write, with its tests")));
      if (uri && description) {
        await propose("generate", "Generating code near", { uri, description });
      }
    }),
    command("dismiss", async (mutant: object) => {
      const reason = await ask("Why does this mutant need no test? Your team will read this.");
      if (reason) {
        const argument = { ...mutant, reason };
        await present(await server.executeWithProgress<Outcome>("Dismissing", "dismiss", argument));
      }
    }),
  ];
}

/** `endpoint` is null where the action had to do without a model. */
async function present(outcome: Outcome, endpoint?: Endpoint | null): Promise<void> {
  for (const finding of outcome.findings.slice(0, 3)) {
    tell("info", `${path.posix.basename(finding.path)}:${finding.line}: ${finding.message}`);
  }
  if (outcome.reason) {
    tell("info", outcome.reason, ...(endpoint === null ? [SET_UP_MODEL] : []));
  }
  const wasOpened = outcome.proposals.filter(({ id }) => openedEarly.delete(id)).length > 0;
  if (outcome.proposals[0] && !wasOpened) {
    await vscode.commands.executeCommand("burnish.review", outcome.proposals[0]);
  }
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== "java") {
    throw new Problem("Open a Java file first.", []);
  }
  return editor;
}

function activeFile(): Target {
  return { uri: activeEditor().document.uri.toString() };
}

function activeSelection(): Target {
  const { start, end } = activeEditor().selection;
  return { ...activeFile(), line: start.line + 1, end_line: end.line + 1 };
}

/** The open file, else a folder: either tells the server which project is meant. */
async function activeProject(): Promise<string | undefined> {
  const open = vscode.window.activeTextEditor?.document.uri;
  if (open && vscode.workspace.getWorkspaceFolder(open)) {
    return open.toString();
  }
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Problem("Open a project's folder first.", []);
  }
  const folder = folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0];
  return folder?.uri.toString();
}

async function ask(prompt: string): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ prompt, ignoreFocusOut: true }))?.trim();
}
