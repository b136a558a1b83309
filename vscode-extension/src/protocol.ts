// What the server sends beyond standard LSP. docs/protocol.md is the reference.

interface CheckResult {
  status: "passed" | "failed" | "skipped" | "error";
  reason?: string;
  notes?: string[];
  /** From a selection of the tests. The whole suite has yet to settle it. */
  early?: boolean;
}

export interface Status {
  state: "starting" | "checking" | "idle" | "paused" | "blocked";
  checks: {
    compile?: CheckResult;
    pmd?: CheckResult;
    tests?: CheckResult & { run?: number; failed?: number; skipped?: number; pending?: number };
    mutation?: CheckResult & {
      total?: number;
      killed?: number;
      timed_out?: number;
      pending?: number;
    };
  };
  reason?: string;
  /** The file that has to be fixed. */
  uri?: string;
}

export interface ProposedFile {
  uri: string;
  path: string;
  before: string | null;
  after: string;
}

export interface Proposal {
  id: string;
  title: string;
  label: string;
  /** It has passed every check but the whole suite. */
  early: boolean;
  /** The titles of the proposals that have to be accepted first. */
  after: string[];
  shown: string[];
  not_shown: string[];
  /** An older server sends none. */
  cautions?: string[];
  measures: string[];
  cost: string;
  new_tests: string[];
  files: ProposedFile[];
}

export interface Outcome {
  reason: string | null;
  proposals: { id: string }[];
  findings: { path: string; line: number; message: string }[];
}

export interface TestFailure {
  message: string;
  line: number;
  expected: string | null;
  actual: string | null;
}

export interface Test {
  id: string;
  uri: string;
  class: string;
  method: string;
  line: number;
  status: "passed" | "failed" | "skipped" | "unavailable";
  seconds: number;
  reason: string | null;
  failures: TestFailure[];
}

interface CoveredLine {
  line: number;
  ran: boolean;
  branches: boolean[];
}

export interface TestReport {
  folder: string;
  tests: Test[];
  coverage: { uri: string; lines: CoveredLine[] }[];
}

export interface Endpoint {
  url: string;
  name: string;
  remote: boolean;
  max_calls?: number;
}

export interface Notifications {
  "burnish/status": Status;
  "burnish/proposals": { proposals: Proposal[] };
  "burnish/earlyProposal": { id: string };
  "burnish/tests": TestReport;
  "burnish/transcript": { text: string };
}
