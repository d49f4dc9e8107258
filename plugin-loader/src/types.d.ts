// The shapes that cross a boundary. Those of the guest and the daemon are defined in guest/hooks and
// guest/wire; only what the loader itself reads is repeated here.

/** What OpenClaw hands to a hook. Nothing about it can be trusted, not even that it can be read. */
export interface Payload {
  event: unknown;
  context: unknown;
  /** What the loader itself knows. */
  host?: { owner: boolean };
}

export interface Settings {
  home?: string;
  stateDir?: string;
  workspaces?: Record<string, string>;
  mode: "record" | "capture";
  autoCommit: boolean;
  catchPromises: boolean;
  challengeClaims: boolean;
  reader: boolean;
  readsPerDay: number;
  agents: string[];
  excludeTools: string[];
  gates: object[];
  ledgerRoot: string;
  logRoot: string;
  baseUrl?: string;
  token?: string;
  timeoutMs: number;
  debug: boolean;
  recorderFault: boolean;
  queueCapacity: number;

  /** Where the plugin's files are. */
  root: string;
  version: string;
  openclaw: string;
  mainKey: string;
  globalScope: boolean;
  conversationAccess: boolean;
  toolOnlyChats: boolean;
  quietGroups: Record<string, boolean>;
}

export interface Field {
  name: string;
  from: string[];
  as: "text" | "content" | "number" | "bool" | "truthy" | "object" | "texts" | "outline";
  max?: number;
  urgent?: string;
}

/** A hook as the guest is given it. */
export type Envelope = { hook: string } & Record<string, unknown>;

export interface Memory {
  cursors?: Record<string, number>;
  generations?: Record<string, number>;
  reads?: Record<string, number>;
}

export interface LedgerEvent {
  seq: number;
  at: number;
  kind: string;
  turn?: string;
  call?: string;
  count?: number;
  cause?: string;
  digests?: Record<string, Digest>;
  wake?: string;
}

export interface Audience {
  channel?: string;
  account?: string;
  to?: string;
  thread?: string;
  direct?: boolean;
}

export interface Wake {
  id: string;
  agent: string;
  message: string;
  audience?: Audience;
}

/** Words for a chat. The daemon names its messages by ids, and the guest its own by the run that they follow. */
export interface ChatMessage {
  agent?: string;
  audience: Audience;
  text: string;
  buttons?: Button[][];
  ids?: string[];
  sessionKey?: string;
  runId?: string;
}

export interface Button {
  label: string;
  press: string;
}

export interface ChatReply {
  text: string;
  replaces?: boolean;
}

export interface Delivery {
  id: string;
  arrived: boolean;
}

export interface Announcement {
  turn: string;
  call: string;
  args?: unknown;
}

export interface HookResult {
  prependContext?: string;
  block?: boolean;
  blockReason?: string;
  requireApproval?: object;
}

export interface Answer {
  result?: HookResult;
  events?: LedgerEvent[];
  essential?: number[];
  query?: object;
  announce?: Announcement;
  read?: Read;
  run?: { sessionKey: string; idempotencyKey: string; recalled?: string };
  busy?: boolean;
  send?: ChatMessage;
  command?: { args: string; owner?: boolean };
  remember?: Memory;
  look?: Look;
  await?: { hook: string; ms: number; sessionKey: string; runId: string };
  skipped?: string;
}

export interface Completion {
  text: string;
  usage?: Record<string, number>;
}

export interface Read {
  agent: string;
  model: string;
  instructions: string;
  message: string;
  sessionKey: string;
  runId: string;
}

export interface Look {
  job: string;
  later?: boolean;
}

export interface Task {
  id: string;
  ref: string;
  session: string;
}

export interface Watch {
  scheduler?: boolean;
  tasks?: Task[];
}

/** The beginning of a text, or all of it. */
export interface Excerpt {
  text: string;
  partial: boolean;
}

export interface Digest {
  mac: string;
  size: number;
  partial?: boolean;
}

/** One place in the recorder's queue: an event with the texts to digest, or a row for the debug log. */
export interface Item {
  event?: LedgerEvent;
  essential?: boolean;
  texts?: Record<string, Excerpt>;
  row?: object;
}

export interface Orders {
  wakes?: Wake[];
  messages?: ChatMessage[];
  watch?: Watch;
  held?: string[];
}

export type Question = "ready" | "context" | "announce" | "poll" | "wake" | "chat" | "stop";
export type ToWorker = { items: Item[]; remember?: Memory } | { id: number; question: Question; body: any };
export type FromWorker = { id: number; reply: unknown } | { cause: string; warning: string };

export interface WorkerData {
  settings: Settings;
  gateway: string;
  boot: string;
  /** Counts the messages of items that the worker has taken. */
  taken: Int32Array;
}

export type Warn = (cause: string, warning: string) => void;

export interface AgentConfig {
  workspace?: string;
  cwd?: string;
  model?: string | { primary?: string };
}

/** The parts of OpenClaw's configuration that the plugin reads. */
export interface GatewayConfig {
  surfaces?: Record<string, { silentReply?: { group?: string } } | undefined>;
  messages?: { visibleReplies?: string; groupChat?: { visibleReplies?: string; unmentionedInbound?: string } };
  agents?: {
    list?: (AgentConfig & { id: string })[];
    entries?: Record<string, AgentConfig | undefined>;
    defaults?: AgentConfig & { silentReply?: { group?: string }; models?: Record<string, { alias?: string; agentRuntime?: { id?: string } }> };
  };
  channels?: Record<string, ChannelConfig | undefined>;
  commands?: { ownerAllowFrom?: (string | number)[] };
  plugins?: {
    entries?: {
      kept?: { hooks?: { allowConversationAccess?: boolean }; llm?: { allowAgentIdOverride?: boolean }; config?: { readerModel?: string } };
      codex?: { config?: CodexConfig };
    };
  };
  session?: { mainKey?: string; scope?: string };
}

/** The settings of the Codex harness that decide which of Codex's own settings apply. */
export interface CodexConfig {
  appServer?: { transport?: string; homeScope?: string; command?: string; args?: string | string[] };
  supervision?: { enabled?: boolean };
}

export interface ChannelConfig {
  enabled?: boolean;
  capabilities?: string[] | { inlineButtons?: string };
  accounts?: Record<string, ChannelConfig>;
}

export interface PressContext {
  channel: "telegram" | "slack" | "discord";
  accountId: string;
  conversationId: string;
  senderId?: string;
  auth: { isAuthorizedSender: boolean };
  /** Telegram gives the first, and the others the second. */
  callback?: { payload: string; chatId: string };
  interaction?: { payload: string };
  respond: { reply(params: { text: string }): Promise<void>; editMessage(params: object): Promise<void> };
}

export interface CommandContext {
  channel?: string;
  accountId?: string;
  from?: string;
  /** What a button said, if the command stands for a press. */
  press?: string;
  senderId?: string;
  isAuthorizedSender?: boolean;
  senderIsOwner?: boolean;
  gatewayClientScopes?: string[];
  config?: GatewayConfig;
}

/** The parts of OpenClaw's plugin API that the plugin uses. */
export interface Api {
  rootDir: string;
  config: GatewayConfig;
  pluginConfig?: Partial<Settings>;
  runtime: {
    version: string;
    config?: { current?(): GatewayConfig };
    agent: {
      session: { getSessionEntry(params: object): { sessionId: string } | undefined };
      resolveAgentDir(config: GatewayConfig, agent: string): string;
      resolveAgentWorkspaceDir(config: GatewayConfig, agent: string): string;
    };
    llm: { complete(params: object): Promise<Completion> };
    subagent: { run(params: object): Promise<unknown>; complete(params: object): Promise<Completion> };
    tasks?: { async?: { runs: { bindSession(params: object): { list(): Promise<ListedTask[]> } } } };
  };
  agent: { events: { registerAgentEventSubscription(subscription: object): void } };
  on(hook: string, handler: (event: unknown, context: unknown) => unknown, options?: object): void;
  registerService(service: object): void;
  registerInteractiveHandler(registration: object): void;
  registerCommand(command: object): void;
}

export interface ServiceContext {
  getCron?(): { list(options: object): Promise<ScheduledJob[]> } | undefined;
}

export interface ScheduledJob {
  id: string;
  delivery?: { channel?: string; to?: string };
}

export interface ListedTask {
  id: string;
  runId?: string;
  childSessionKey?: string;
  createdAt: number;
  endedAt?: number;
}

/** What the running service can do in its gateway. */
export interface Sender {
  channel?: string;
  accountId?: string;
  senderId?: string;
  gatewayClientScopes?: string[];
}

export interface Gateway {
  config(): GatewayConfig;
  /** Whether the service was started within a client's request, as by `openclaw plugins install`. */
  loadedByRequest: Promise<boolean>;
  /** OpenClaw's own verdict on a sender, which it gives to neither a plugin's command nor a prompt's hook. */
  isOwner(sender: Sender): Promise<boolean>;
  /** Gives the end of each message's dispatch, until the signal says stop. */
  watchMessages(listener: (event: object) => void, signal: AbortSignal): Promise<void>;
  run(params: object): Promise<unknown>;
  /** One completion, with no session and no tools. Only the first reports its usage, and only the second needs no permission. */
  complete(params: object): Promise<Completion>;
  completeAsAgent(params: object): Promise<Completion>;
  directories(agent: string): { agentDir: string; workspace: string };
  /** Each is undefined where the gateway has no such list. */
  scheduledJobs(): Promise<ScheduledJob[] | undefined>;
  tasks(sessionKey: string): Promise<ListedTask[] | undefined>;
  /** Rejects unless the channel took all of it. The error has `unsent` if it took none. */
  send(chat: { channel: string; to?: string; accountId?: string; threadId?: string }, text: string, agentId?: string, buttons?: Button[][]): Promise<void>;
  /** Adds a message to a session's transcript, which is all that webchat has. */
  append(agentId: string, sessionKey: string, text: string): Promise<void>;
}
