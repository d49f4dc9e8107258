/**
 * What a hook costs if it waits until the daemon has stored a commitment, as CaseHub's plugin does.
 * @param {string} url
 * @param {string} token
 */
export async function awaitCommit(url, token) {
  const response = await fetch(`${url}/openclaw/plugin/commit`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ agentId: "baseline", task: "user turn: exec" }),
  });
  if (!response.ok) throw new Error(await response.text());
  await response.json();
}
