// The status bar item, and the menu behind it.

import * as path from "node:path";
import * as vscode from "vscode";
import { type Button, command, press, SET_UP_MODEL, SHOW_LOG, tell } from "./messages";
import type { Status } from "./protocol";
import type { Server } from "./server";

const CHECK_NAMES = { compile: "Compile", pmd: "PMD", tests: "Tests", mutation: "Mutation" };
const STARTING: Status = { state: "starting", checks: {} };
const PAUSE: Button = { title: "Pause Checks", command: "burnish.pause" };
const RESUME: Button = { title: "Resume Checks", command: "burnish.resume" };
const CHECK: Button = { title: "Check Again", command: "burnish.check" };
const DOCTOR: Button = { title: "Run Doctor", command: "burnish.doctor" };
const PROPOSALS: Button = { title: "Show Proposals", command: "burnish.proposals.focus" };

export function registerStatus(server: Server): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left, 0);
  item.name = "Burnish";
  item.command = "burnish.menu";
  let current: Status;
  let buttons: Button[];

  function show(status: Status, choices = buttonsFor(status)): void {
    current = status;
    buttons = choices;
    item.text = summary(status);
    item.tooltip = details(status);
    item.backgroundColor =
      status.state === "blocked"
        ? new vscode.ThemeColor("statusBarItem.errorBackground")
        : undefined;
    void vscode.commands.executeCommand("setContext", "burnish.paused", status.state === "paused");
  }

  async function menu(): Promise<void> {
    if (current.state === "blocked") {
      tell("error", current.reason ?? "", ...buttons);
      return;
    }
    const items = buttons.map((button) => ({ label: button.title, button }));
    await press((await vscode.window.showQuickPick(items, { title: "Burnish" }))?.button);
  }

  server.on("burnish/status", (status) => {
    // A file that breaks while the user works on it has its diagnostic, which is enough.
    const isNews =
      status.reason !== current.reason && (!status.uri || current.state === "starting");
    show(status);
    if (status.reason && isNews) {
      tell("error", status.reason, ...nextSteps(status));
    }
  });
  show(STARTING);
  item.show();
  return [
    item,
    command("menu", menu),
    server.onWillStart(() => show(STARTING)),
    server.onDidFail((problem) =>
      show({ state: "blocked", checks: {}, reason: problem.message }, problem.buttons),
    ),
  ];
}

function buttonsFor(status: Status): Button[] {
  if (status.state === "blocked") {
    return nextSteps(status);
  }
  return [status.state === "paused" ? RESUME : PAUSE, PROPOSALS, CHECK, SET_UP_MODEL, SHOW_LOG];
}

function nextSteps({ uri }: Status): Button[] {
  if (!uri) {
    return [CHECK, DOCTOR];
  }
  const file = vscode.Uri.parse(uri);
  const title = `Open ${path.posix.basename(file.path)}`;
  return [{ title, command: "vscode.open", arguments: [file] }, CHECK];
}

function summary({ state, checks, reason }: Status): string {
  if (state === "blocked" || state === "paused") {
    return `$(${state === "blocked" ? "error" : "debug-pause"}) Burnish: ${state}`;
  }
  if (state === "starting") {
    return "$(sync~spin) Burnish: starting";
  }
  const statuses = Object.values(checks).map((check) => check.status);
  const broken = checks.compile?.status === "failed" || checks.tests?.status === "failed";
  const incomplete = reason || statuses.includes("error") || checks.compile?.status === "skipped";
  const settled = broken ? "error" : incomplete ? "warning" : "check";
  const parts = [testSummary(checks), mutationSummary(checks)].filter(Boolean);
  const icon = state === "checking" ? "sync~spin" : settled;
  return `$(${icon}) Burnish: ${parts.join(", ") || state}`;
}

function testSummary({ compile, tests }: Status["checks"]): string {
  if (compile?.status === "failed") {
    return "does not compile";
  }
  if (!tests) {
    return "";
  }
  if (!tests.run) {
    return "tests not run";
  }
  const ran = tests.run - (tests.skipped ?? 0);
  const result = tests.failed ? `${tests.failed} of ${ran} tests fail` : `${ran} tests pass`;
  if (tests.early) {
    return `${result} (early)`;
  }
  return tests.pending ? `${result}, ${tests.pending} not run` : result;
}

function mutationSummary({ mutation }: Status["checks"]): string {
  if (!mutation?.total) {
    return "";
  }
  if (mutation.pending) {
    return `${mutation.pending} mutants pending`;
  }
  const detected = (mutation.killed ?? 0) + (mutation.timed_out ?? 0);
  const most = detected < mutation.total ? 99 : 100;
  return `mutation ${Math.min(Math.round((100 * detected) / mutation.total), most)}%`;
}

/** Plain text, as reasons quote the project. */
function details({ state, checks, reason }: Status): string {
  if (state === "blocked") {
    return reason ?? "";
  }
  const lines = Object.entries(CHECK_NAMES).map(([key, name]) => {
    const check = checks[key as keyof typeof CHECK_NAMES];
    const early = check?.early && "This is an early answer: the whole suite is still running.";
    const words = [`${name}: ${check?.status ?? "waiting"}.`, early, check?.reason, check?.notes];
    return words.flat().filter(Boolean).join(" ");
  });
  return [reason, ...lines].filter(Boolean).join("\n");
}
