// The gateway resolves these for its plugins.
declare module "openclaw/plugin-sdk/channel-outbound" {
  export function buildOutboundSessionContext(params: object): object | undefined;
  export function sendDurableMessageBatch(params: object): Promise<{ status: string; error?: Error }>;
}

declare module "openclaw/plugin-sdk/session-transcript-runtime" {
  export function appendAssistantMirrorMessageByIdentity(params: object): Promise<{ ok: boolean; reason?: string }>;
}
