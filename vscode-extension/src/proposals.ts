// The Proposals view: what is pending, with its evidence and a checkbox for each new test.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Proposal } from "./protocol";

class Row extends vscode.TreeItem {
  children: Row[] = [];
  parent: Row | undefined;

  constructor(
    readonly proposal: Proposal,
    label: string,
    icon?: vscode.ThemeIcon,
  ) {
    super(label);
    this.iconPath = icon;
    this.tooltip = label;
  }

  withChildren(children: Row[], expanded: boolean): this {
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    this.collapsibleState = expanded ? Expanded : Collapsed;
    this.children = children;
    for (const child of children) {
      child.parent = this;
    }
    return this;
  }
}

export class ProposalsView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("burnish.proposals", {
    treeDataProvider: this,
  });
  private rows: Row[] = [];
  private readonly unticked = new Set<string | undefined>();

  constructor() {
    this.view.onDidChangeCheckboxState(({ items }) => {
      for (const [row, state] of items) {
        row.checkboxState = state;
        if (state === vscode.TreeItemCheckboxState.Checked) {
          this.unticked.delete(row.id);
        } else {
          this.unticked.add(row.id);
        }
      }
    });
  }

  get proposals(): Proposal[] {
    return this.rows.map((row) => row.proposal);
  }

  show(proposals: Proposal[]): void {
    this.rows = proposals.map((proposal) => this.rowOf(proposal));
    const value = proposals.length;
    this.view.badge = value ? { value, tooltip: `${value} pending` } : undefined;
    this.changed.fire();
  }

  async reveal(id: string): Promise<void> {
    const row = this.rows.find((one) => one.id === id);
    if (row) {
      await this.view.reveal(row, { expand: true });
    }
  }

  tickedTests(proposal: Proposal): string[] {
    return proposal.new_tests.filter((test) => !this.unticked.has(`${proposal.id} ${test}`));
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(row?: Row): Row[] {
    return row?.children ?? this.rows;
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private rowOf(proposal: Proposal): Row {
    const rows = (texts: string[], name: string, colour?: string) => {
      const icon = new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
      return texts.map((text) => new Row(proposal, text, icon));
    };
    const cautions = (proposal.cautions ?? []).map((text) => `Caution: ${text}`);
    const notVerified = proposal.not_shown.map((text) => `Not verified: ${text}`);
    const icon = new vscode.ThemeIcon(
      proposal.early ? "git-pull-request-draft" : "git-pull-request",
    );
    // At the default width, a long title leaves no room for the label after it.
    const row = new Row(proposal, `${proposal.early ? "Early: " : ""}${proposal.title}`, icon);
    row.id = proposal.id;
    row.description = proposal.label;
    row.tooltip = [proposal.title, ...cautions, ...proposal.shown, ...notVerified].join("\n");
    row.contextValue = "proposal";
    row.command = { title: "Review", command: "burnish.review", arguments: [{ id: proposal.id }] };
    const files = proposal.files.map((file) => {
      const child = new Row(proposal, path.posix.basename(file.path), new vscode.ThemeIcon("diff"));
      child.description = file.before === null ? "new" : path.posix.dirname(file.path);
      child.command = row.command;
      return child;
    });
    const children = [
      ...files,
      ...rows(cautions, "warning", "problemsWarningIcon.foreground"),
      ...rows(
        proposal.after.map((title) => `Accept first: ${title}`),
        "info",
      ),
      ...this.testRows(proposal),
      ...rows(proposal.measures, "graph"),
      ...rows(proposal.shown, "pass", "testing.iconPassed"),
      ...rows(notVerified, "question", "problemsWarningIcon.foreground"),
      ...rows([proposal.cost], "watch"),
    ];
    return row.withChildren(children, false);
  }

  private testRows(proposal: Proposal): Row[] {
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    const tests = proposal.new_tests.map((test) => {
      const row = new Row(proposal, test.slice(test.indexOf("#") + 1));
      row.id = `${proposal.id} ${test}`;
      row.checkboxState = this.unticked.has(row.id) ? Unchecked : Checked;
      return row;
    });
    const group = new Row(proposal, "Tests to accept", new vscode.ThemeIcon("beaker"));
    return tests.length > 1 ? [group.withChildren(tests, true)] : [];
  }
}
