// The gateway resolves this import for its plugins.
declare module "openclaw/plugin-sdk/channel-outbound" {
  export function sendDurableMessageBatch(params: object): Promise<{ status: string }>;
}
