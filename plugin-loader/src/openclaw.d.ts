// The gateway resolves these for its plugins.
declare module "openclaw/plugin-sdk/channel-outbound" {
  export function buildOutboundSessionContext(params: object): object | undefined;
  export function sendDurableMessageBatch(params: object): Promise<{ status: string; error?: Error }>;
}

declare module "openclaw/plugin-sdk/session-transcript-runtime" {
  export function appendAssistantMirrorMessageByIdentity(params: object): Promise<{ ok: boolean; reason?: string }>;
}

declare module "openclaw/plugin-sdk/command-auth-native" {
  export function resolveCommandAuthorization(params: object): { senderIsOwner: boolean };
}

declare module "openclaw/plugin-sdk/plugin-runtime" {
  export function getPluginRuntimeGatewayRequestScope(): { client?: object } | undefined;
}

declare module "openclaw/plugin-sdk/diagnostic-runtime" {
  export function onInternalDiagnosticEvent(listener: (event: { type: string }) => void, filter: { include: string[] }): () => void;
}

// TypeScript has this only among the browser's types.
declare namespace WebAssembly {
  function instantiate(bytes: Uint8Array, imports: object): Promise<{ instance: { exports: Record<string, any> } }>;
}
